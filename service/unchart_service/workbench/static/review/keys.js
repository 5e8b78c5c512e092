// The keys of the review.

import { h } from "../dom.js";

const KEYS = [
  ["A", "Accept, and go to the next chart"],
  ["X", "Discard, and go to the next chart"],
  ["J, K", "Next chart, previous chart"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["M, P", "Move points, add points"],
  ["B", "Draw a box round a missed chart. Enter takes all that is in view."],
  ["S", "Choose the next series"],
  ["[, ]", "Choose the previous point, the next point"],
  ["Arrows", "Move the chosen point by a pixel (ten with Shift), or else the picture"],
  ["Delete", "Delete the chosen point"],
  ["+, −, 0", "Zoom in, zoom out, fit"],
  ["Escape", "Leave a field, a tool or a point"],
];

/** Such as `j`, `ArrowUp` or `Ctrl+Shift+z`. Null while the key belongs to a field or a dialog. */
export function keyOf(event) {
  const { target, key, ctrlKey, metaKey, shiftKey, altKey } = event;
  const isCommand = (ctrlKey || metaKey) && !altKey;
  const isText = target.matches("input:not([type])");
  const isTaken = isCommand ? isText && target.value !== target.defaultValue : isText || target.matches(key?.length === 1 ? "select" : "input, select");
  if (!key || isTaken || target.closest("dialog") || (altKey && key.length > 1)) return null;
  const name = key.length === 1 ? key.toLowerCase() : key;
  return isCommand ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

export function keysMenu() {
  return h("details", { class: "menu keys" }, h("summary", {}, "Keys"),
    h("dl", { class: "card" }, KEYS.map(([keys, meaning]) => [h("dt", {}, keys), h("dd", {}, meaning)])));
}
