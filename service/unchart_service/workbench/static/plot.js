// Scales and paths for the small drawings.

import { svg } from "./dom.js";

/** The lowest and the highest of the values that are not null. */
export function extent(values) {
  const widen = ([low, high], value) => (value === null ? [low, high] : [Math.min(low, value), Math.max(high, value)]);
  return values.reduce(widen, [Infinity, -Infinity]);
}

export function scale([low, high], [from, to]) {
  return (value) => from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));
}

/** A path through [x, y] points. A null breaks it. */
export function path(points, attributes = {}) {
  const step = (point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point[0].toFixed(2)} ${point[1].toFixed(2)}` : "");
  return svg("path", { d: points.map(step).join(""), fill: "none", ...attributes });
}

export function label(text, x, y, anchor = "middle", attributes = {}) {
  return svg("text", { x, y, "text-anchor": anchor, ...attributes }, text);
}

export function drawing(name, [width, height], ...children) {
  return svg("svg", { class: "drawing", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name }, children);
}

/** The attributes that make a shape a button for the mouse and the keyboard. */
export function pressable(name, onclick) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault(); // else the key goes on to whatever `onclick` focuses
    event.stopPropagation();
    onclick();
  };
  return { role: "button", tabindex: 0, "aria-label": name, onclick, onkeydown };
}

const PALETTE = ["#3552d6", "#e8730c", "#12936a", "#d1346b", "#8250df", "#0e9bbd", "#a08400", "#6b7686"];

export function colourAt(index) {
  return PALETTE[index] ?? `hsl(${(index * 137.5) % 360} 60% 48%)`;
}
