// The controls and panels that every view is made of.

import { h } from "./dom.js";

const KEEP_MS = 60_000; // the browser reads a download's blob after the click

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
  control.ariaLabel ??= label;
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
  const oninput = ({ target }) => (target.nextSibling.value = describe(target.valueAsNumber));
  const onchange = ({ target }) => onChoose(target.valueAsNumber);
  return h("label", { class: "slider" },
    h("span", { title: label }, label),
    h("input", { type: "range", "aria-label": label, ...range, value, oninput, onchange }),
    h("output", {}, describe(value)));
}

/** Calls `onText` on Enter, or when the field is left. Escape drops what was typed. */
export function textInput(name, value, onText, attributes = {}) {
  const onchange = ({ target }) => target.value !== target.defaultValue && onText(target.value.trim());
  const onkeydown = ({ key, target }) => {
    if (key !== "Escape") return;
    target.value = target.defaultValue;
    target.blur();
  };
  return h("input", { "aria-label": name, value: value ?? "", autocomplete: "off", onchange, onkeydown, ...attributes });
}

/** A form that gives `onSubmit` the texts of its named fields. */
export function form(onSubmit, attributes, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { onsubmit, autocomplete: "off", ...attributes }, children);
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

/** One page of `items`, and the buttons that turn it. `turn` gets the number of the wanted page, from 0. */
export function paged(items, size, wanted, turn) {
  const page = Math.max(0, Math.min(wanted, Math.ceil(items.length / size) - 1));
  const [start, end] = [page * size, Math.min((page + 1) * size, items.length)];
  const pager = items.length > size && h("div", { class: "row pager" },
    button("‹", () => turn(page - 1), { "aria-label": "Earlier rows", disabled: page === 0 }),
    note(`${start + 1} to ${end} of ${items.length.toLocaleString("en")}`),
    button("›", () => turn(page + 1), { "aria-label": "Later rows", disabled: end === items.length }));
  return [items.slice(start, end), pager];
}

/** Hands a blob to the browser as a download. */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
