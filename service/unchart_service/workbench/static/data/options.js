// The form that has the server read the chart again, with hints.

import { refusal } from "../chart/values.js";
import { curlBox } from "../curl.js";
import { h } from "../dom.js";
import { hex } from "../format.js";
import { KINDS, MAX_SERIES } from "../names.js";
import { levelsAt, nameOf } from "../picture.js";
import { button, field, note, row, select, textInput } from "../widgets.js";
import { optionsFor } from "./rereading.js";

export function optionsCard(editor) {
  return h("details", { class: "card", role: "region", "aria-label": "Read again" }, h("summary", {}, h("h2", {}, "Read again")),
    h("div", { class: "lines" },
      editor.chart && hints(editor),
      row(button("Restore the file's first reading", () => editor.restore()))));
}

function hints(editor) {
  const { options } = editor.state;
  const set = (changes) => editor.set({ options: JSON.parse(JSON.stringify({ ...editor.state.options, ...changes })) });
  const optional = (name, choices) => select([[undefined, "auto"], ...choices], options[name], (value) => set({ [name]: value }));
  const counts = Array.from({ length: MAX_SERIES }, (_, index) => index + 1);
  const area = () => editor.pick("Drag over the plot area, inside its axes.", (crop) => set({ crop }), { box: true });
  const json = Object.keys(options).length ? JSON.stringify(options) : "";
  const setJson = (text) => editor.attempt(() => editor.set({ options: parsed(text) }));
  const file = { name: nameOf(editor.subject.reading.job).split("/").at(-1) };
  return [
    note("This replaces the chart's series. Ticks that you corrected and the file's other charts are kept."),
    row(
      field("Kind", optional("kind", KINDS)),
      field("Series count", optional("series_count", counts)),
      field("Decimal mark", optional("decimal", [[".", "point"], [",", "comma"]]))),
    colours(editor, (colors) => set({ colors: colors.length ? [...new Set(colors)] : undefined })),
    field("All options, as JSON", textInput("Options as JSON", json, setJson, { class: "code", placeholder: '{"sampling": {"count": 50}}', spellcheck: "false" })),
    row(button("Read again", () => editor.readAgain(editor.state.options), { class: "primary" }), button("Set the plot area", area)),
    curlBox({ path: "extract", file, options: optionsFor(editor.subject, options) }),
  ];
}

function colours(editor, set) {
  const all = editor.state.options.colors ?? [...new Set(editor.chart.series.map(({ color }) => color).filter(Boolean))];
  const chip = (value, index) =>
    h("span", { class: "chip" },
      h("input", { type: "color", value, "aria-label": `Colour ${index}`, onchange: ({ target }) => set(all.with(index, target.value)) }),
      button("×", () => set(all.toSpliced(index, 1)), { "aria-label": `Leave out ${value}` }));
  const add = (pixel) => set([...all, hex(levelsAt(editor.subject.page.picture, pixel))]);
  return h("fieldset", {}, h("legend", {}, "Colours"),
    row(all.map(chip), button("+ Pick", () => editor.pick("Click the colour in the picture.", add), { "aria-label": "Pick a colour" })));
}

/** The server checks the values. The page only needs the shapes that it draws. */
function parsed(text) {
  try {
    const options = JSON.parse(text || "{}");
    if (options.constructor === Object && [options.crop, options.colors].every((list) => Array.isArray(list ?? []))) return options;
  } catch {
    // refused below
  }
  throw refusal('These are not options. Type JSON such as {"sampling": {"count": 50}}.');
}
