// The form that corrects a reading: kind, series count, colours, ticks and crop.

import { h } from "../dom.js";
import { button, card, field, note, row, select } from "../widgets.js";

const KINDS = ["line", "area", "bar", "histogram", "scatter", "pie", "box", "combo"];
const SCALES = ["linear", "log", "time", "category"];
const MAX_SERIES = 24;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function correctionsCard(draft, figure, { run, pending }) {
  const { chart, options } = draft;
  const axes = chart && chart.kind !== "pie" ? Object.keys(chart.axes).filter((name) => chart.axes[name]) : [];
  const counts = Array.from({ length: MAX_SERIES }, (_, index) => index + 1);
  const optional = (name, choices) => select([[undefined, "auto"], ...choices], options[name], (value) => draft.set({ [name]: value }));
  const reset = () => {
    draft.replace({});
    run();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  return card("Correct", h("form", { onsubmit },
    row(field("Kind", optional("kind", KINDS)), field("Series count", optional("series_count", counts))),
    colours(draft, figure),
    axes.map((name) => axis(draft, figure, name)),
    crop(draft),
    rawOptions(draft),
    row(
      h("button", { class: "primary" }, "Run again"),
      button("Reset", reset, { disabled: !Object.keys(options).length }),
      pending && h("span", { class: "pending" }, "Not run yet"))));
}

function group(title, corrected, ...children) {
  return h("fieldset", { class: corrected ? "corrected" : null }, h("legend", {}, title), children);
}

/** Drawing the form again on `change` would swallow the click or the Tab that caused it, so this follows each key. */
function textInput(name, value, onText, attributes = {}) {
  const oninput = ({ target: { value: text, selectionStart } }) => {
    onText(text.trim());
    if (document.activeElement.getAttribute("aria-label") !== name) return;
    document.activeElement.value = text;
    document.activeElement.setSelectionRange(selectionStart, selectionStart);
  };
  return h("input", { "aria-label": name, value: value ?? "", autocomplete: "off", oninput, ...attributes });
}

/** Text that is no number goes to the server as typed, which refuses it by name unless it is a date. */
function parsed(text) {
  return NUMBER.test(text) ? Number(text) : text || null;
}

function colours(draft, figure) {
  const all = draft.colours;
  const chip = (value, index) => {
    const onchange = (event) => draft.setColours(all.with(index, event.target.value));
    return h("span", { class: "chip" },
      h("input", { type: "color", value, "aria-label": `Colour ${index + 1}`, onchange }),
      button("×", () => draft.setColours(all.toSpliced(index, 1)), { "aria-label": `Leave out ${value}` }));
  };
  const add = (point) => draft.setColours([...draft.colours, figure.colourAt(point)]);
  const pick = button("+ Pick", () => figure.pick(add, "Click the colour in the picture."), { "aria-label": "Pick a colour" });
  return group("Colours", draft.options.colors, row(all.map(chip), pick));
}

function axis(draft, figure, name) {
  const given = draft.options.axes?.[name];
  const { scale, label } = draft.chart.axes[name];
  const choices = [[undefined, given?.scale ? "auto" : `auto (${scale})`], ...SCALES];
  const chooser = select(choices, given?.scale, (chosen) => draft.setScale(name, chosen), { "aria-label": `${name} scale` });
  const ends = draft.scaleOf(name) === "category" ? [] : draft.ends(name);
  return group(label ? `${name} axis: ${label}` : `${name} axis`, given,
    h("div", { class: "axis" }, chooser, ends.map((end, index) => tick(draft, figure, name, end, index))),
    ends.some((end) => end.value === null) && note("Give both values to calibrate the axis."));
}

function tick(draft, figure, name, { pixel, value }, index) {
  const set = (changes) => draft.setEnd(name, index, changes);
  const read = (text) => (draft.scaleOf(name) === "time" ? text || null : parsed(text));
  const place = (point) => set({ pixel: point[draft.runsAcross(name) ? 0 : 1] });
  const move = { "aria-label": `Move ${name} tick ${index + 1}`, title: "Click, then click the tick in the picture" };
  return h("div", { class: "joined" },
    textInput(`${name} value ${index + 1}`, value, (text) => set({ value: read(text) }), { id: `${name}-value-${index}` }),
    button(`${Math.round(pixel)} px`, () => figure.pick(place, "Click the tick in the picture."), move));
}

function crop(draft) {
  const edges = draft.options.crop ?? draft.chart?.bbox.map(Math.round);
  if (!edges) return null;
  const edge = (side, index) => textInput(`Crop ${side}`, edges[index], (text) => draft.setCrop(edges.with(index, parsed(text))), { title: side });
  return group("Plot area: left, top, right, bottom", draft.options.crop,
    h("div", { class: "edges" }, ["left", "top", "right", "bottom"].map(edge)));
}

function rawOptions(draft) {
  const text = Object.keys(draft.options).length ? JSON.stringify(draft.options) : "";
  const input = textInput("Options as JSON", text, (typed) => {
    try {
      draft.replace(checked(JSON.parse(typed || "{}")));
    } catch (error) {
      input.setCustomValidity(error.message);
    }
  }, { class: "code", placeholder: '{"sampling": {"count": 50}}', spellcheck: "false" });
  return group("All options, as JSON", false, input);
}

/** The server checks the values. The form only needs the shapes that it draws. */
function checked(options) {
  const references = Object.values(options.axes ?? {}).map((each) => each?.references);
  const isList = (value) => (value ?? null) === null || Array.isArray(value);
  const placed = (ends) => (ends ?? []).every((end) => Number.isFinite(end?.pixel));
  const shaped = [options.crop, options.colors, ...references].every(isList) && references.every(placed);
  if (options.constructor !== Object || !shaped) throw new TypeError("These are not extraction options.");
  return options;
}
