// Numbers and colours as text.

export function short(value, digits = 4) {
  if (typeof value !== "number") return value ?? "";
  return Math.abs(value) >= 1e7 ? value.toExponential(digits - 1) : String(Number(value.toPrecision(digits)));
}

export function percent(share) {
  return share > 0 && share < 0.001 ? "<0.1%" : `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`;
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function hex(levels) {
  return `#${levels.map((level) => Math.round(level).toString(16).padStart(2, "0")).join("")}`;
}

/** Rounds down, so that 0.899 does not read as 0.90. */
export function twoDigits(share) {
  return (Math.floor(100 * share + 1e-9) / 100).toFixed(2);
}

export function stem(filename) {
  return filename.split("/").at(-1).replace(/\.[^.]*$/, "");
}

const CONTROLS = {
  axes: "the axis's values",
  colors: "the choice of colours",
  crop: "the plot area",
  decimal: "the decimal mark",
  header: "the first row",
  kind: "the kind",
  pages: "the page",
  series_count: "the series count",
};

/** A message of the server, with the page's words in place of the names of options. */
export function plain(message) {
  const words = (_, name) => CONTROLS[name] ?? name.replaceAll(/[_.]/g, " ");
  return message.replace(/`([a-z_.]+)`/g, words).replace(/^crop\b/, "The plot area").replace(/^cluster\./, "");
}
