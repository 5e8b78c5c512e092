// The axes: their titles and units, and the form that sets one by two known values.

import { addAxis, calibrate, freeAxis } from "../chart/axes.js";
import { axisNames, edgesOf, isMeasurable, sideOf } from "../chart/scale.js";
import { numberIn } from "../chart/values.js";
import { h } from "../dom.js";
import { short } from "../format.js";
import { SCALES } from "../names.js";
import { button, card, field, form, row, select, textInput } from "../widgets.js";

const SIDES = [["Left", "Right"], ["Lower", "Upper"]];

export function axesCard(editor) {
  const { chart } = editor;
  const add = () => editor.edit((each) => {
    const name = freeAxis(each);
    addAxis(each);
    editor.set({ axis: draftOf(each, name) });
  });
  return card("Axes",
    axisNames(chart).map((name) => axisFields(editor, name)),
    isMeasurable(chart) && Boolean(freeAxis(chart)) && row(button("+ Axis", add, { "aria-label": "Add an axis" })));
}

function axisFields(editor, name) {
  const { chart, state } = editor;
  const axis = chart.axes[name];
  const text = (label, key) => textInput(`${label} of ${name}`, axis[key], (typed) => editor.edit((each) => (each.axes[name][key] = typed || null)), { placeholder: label });
  const isOpen = state.axis?.name === name;
  const ends = axis.scale !== "category" && axis.ticks.length > 1 && [axis.ticks[0], axis.ticks.at(-1)].map(({ value }) => short(value, 7));
  const toggle = () => editor.set({ axis: isOpen ? null : draftOf(chart, name) });
  return h("fieldset", {},
    h("legend", {}, h("strong", {}, name), ` ${axis.scale}`, ends && `, ${(sideOf(chart, name) ? ends.reverse() : ends).join(" to ")}`),
    h("div", { class: "axis" }, text("Title", "label"), text("Unit", "unit"),
      (isMeasurable(chart) || axis.ticks.length > 1 && axis.scale !== "category") && button("Set…", toggle, { "aria-label": `Set the ${name} axis`, "aria-expanded": String(isOpen) })),
    isOpen && calibration(editor, state.axis));
}

/** The outermost ticks, or the edges of the plot area with no values. */
function draftOf(chart, name) {
  const { scale, ticks } = chart.axes[name];
  const read = ticks.length > 1 && scale !== "relative";
  const ends = read ? [ticks[0], ticks.at(-1)] : edgesOf(chart, name).map((pixel) => ({ pixel }));
  if (read && sideOf(chart, name)) ends.reverse();
  return { name, scale: scale === "relative" ? "linear" : scale, ends: ends.map(({ pixel, value }) => ({ place: String(pixel), text: String(value ?? "") })) };
}

function calibration(editor, { name, scale, ends }) {
  const set = (changes) => editor.set({ axis: { ...editor.state.axis, ...changes } });
  const setEnd = (at, changes) => set({ ends: editor.state.axis.ends.with(at, { ...editor.state.axis.ends[at], ...changes }) });
  const scales = SCALES.filter((each) => each !== "relative" && (each !== "category" || name === "x"));
  const end = ({ place, text }, at) => {
    const which = `${name} ${SIDES[sideOf(editor.chart, name)][at].toLowerCase()}`;
    const take = (pixel) => setEnd(at, { place: pixel[sideOf(editor.chart, name)].toFixed(1) });
    return h("div", { class: "end" },
      field(`${SIDES[sideOf(editor.chart, name)][at]} value`, textInput(`${which} value`, text, (typed) => setEnd(at, { text: typed }))),
      field("at pixel", textInput(`${which} pixel`, place, (typed) => setEnd(at, { place: typed }))),
      button("Pick", () => editor.pick("Click that value's place on the axis.", take), { "aria-label": `Pick the ${which} place` }));
  };
  const apply = () => editor.edit((chart) => {
    const { axis } = editor.state;
    calibrate(chart, name, axis.scale, axis.ends.map(({ place, text }) => ({ pixel: numberIn(place), text })));
    editor.set({ axis: null });
  });
  return form(apply, { class: "calibration" },
    field("Scale", select(scales, scale, (chosen) => set({ scale: chosen }))),
    scale !== "category" && ends.map(end),
    row(h("button", { class: "primary" }, "Apply"), button("Cancel", () => editor.set({ axis: null }))));
}
