// The controls and panels that every view is made of.

import { h } from "./dom.js";

export function card(title, ...children) {
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), children);
}

export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

export function row(...children) {
  return h("div", { class: "row" }, children);
}

export function field(label, control) {
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** `choices` holds values, or [value, text] pairs. */
export function select(choices, chosen, onChoose, attributes = {}) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const onchange = (event) => onChoose(pairs[event.target.selectedIndex][0]);
  const options = pairs.map(([value, text]) => h("option", { selected: value === chosen }, text));
  return h("select", { onchange, ...attributes }, options);
}

/** Calls `onChoose` when the thumb is let go. */
export function slider(label, { value, describe = String, ...range }, onChoose) {
  const output = h("output", {}, describe(value));
  const input = h("input", { type: "range", "aria-label": label, ...range, value });
  input.addEventListener("input", () => (output.value = describe(input.valueAsNumber)));
  input.addEventListener("change", () => onChoose(input.valueAsNumber));
  return h("label", { class: "slider" }, h("span", { title: label }, label), input, output);
}

export function swatch(colour) {
  return h("span", { class: "swatch", style: { backgroundColor: colour ?? "transparent" } });
}

export function note(...text) {
  return h("p", { class: "quiet" }, text);
}

export function table(heads, rows) {
  const line = (tag, cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));
  const body = h("tbody", {}, rows.map((cells) => line("td", cells)));
  return h("div", { class: "scrolls", tabindex: 0 }, h("table", {}, h("thead", {}, line("th", heads)), body));
}

/** Draws `parent` again, and gives the focus back to the control that had it. */
export function keepingFocus(parent, draw) {
  const name = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = parent.contains(document.activeElement) && name(document.activeElement);
  draw();
  if (focused) [...parent.querySelectorAll("input, select, button")].find((each) => name(each) === focused)?.focus();
}
