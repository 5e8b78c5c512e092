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
