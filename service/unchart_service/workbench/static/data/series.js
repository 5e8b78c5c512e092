// The list of series. The chosen one takes new points, and can be merged, deleted or moved to another axis.

import { moveToAxis } from "../chart/axes.js";
import { axisNames } from "../chart/scale.js";
import { addSeries, mergeSeries, removeSeries, seriesName } from "../chart/series.js";
import { h } from "../dom.js";
import { count, twoDigits } from "../format.js";
import { MARKS } from "../names.js";
import { button, card, note, row, select, swatch, textInput } from "../widgets.js";
import { trendBadge } from "./summary.js";

export function seriesCard(editor) {
  const add = () => editor.edit((chart) => {
    addSeries(chart);
    editor.set({ series: chart.series.length - 1, point: null, tool: "add" });
  });
  return card("Series",
    h("ul", { class: "series-list" }, editor.chart.series.map((series, index) => item(editor, series, index))),
    row(button("+ Series", add, { "aria-label": "Add a series" })));
}

function item(editor, series, index) {
  const isChosen = index === editor.state.series;
  const traits = [series.kind, series.dash, series.marker, series.fill, series.role, series.axis];
  const notable = traits.filter((trait) => trait && !["solid", "data", "y"].includes(trait));
  const facts = [...notable, count(series.points.length, "point"), `confidence ${twoDigits(series.confidence)}`];
  const choose = () => editor.state.series === index || editor.choose(index, null);
  const rename = (name) => editor.edit((chart) => (chart.series[index].name = name || null));
  const hover = { onpointerenter: ({ pointerType }) => pointerType === "mouse" && editor.figure.highlight(index), onpointerleave: () => editor.figure.highlight(null) };
  return h("li", { "aria-current": isChosen && "true", onclick: ({ target }) => target.closest(".actions") || choose(), ...hover },
    swatch(series.color),
    textInput(`Name of series ${index}`, series.name, rename, { placeholder: seriesName(series, index), onkeyup: choose }),
    trendBadge(series.trend),
    note(facts.join(" · ")),
    isChosen && actions(editor, series, index));
}

function actions(editor, series, index) {
  const { chart } = editor;
  const axes = axisNames(chart).filter((name) => name !== "x").map((name) => [name, `${name} axis`]);
  const others = chart.series.map((each, at) => [at, seriesName(each, at)]).toSpliced(index, 1);
  const merge = (into) => editor.edit((each) => {
    mergeSeries(each, index, into);
    editor.choose(into - Number(into > index), null);
  });
  const remove = () => editor.edit((each) => {
    removeSeries(each, index);
    editor.choose(0, null);
  });
  return h("div", { class: "row actions" },
    select(MARKS, series.kind, (kind) => editor.edit((_, each) => (each.kind = kind)), { "aria-label": "Marks" }),
    axes.length > 1 && select(axes, series.axis, (name) => editor.edit((each, own) => moveToAxis(each, own, name)), { "aria-label": "Axis of the series" }),
    others.length > 0 && select([[null, "Merge into…"], ...others], null, merge, { "aria-label": "Merge into" }),
    button("Delete", remove, { "aria-label": "Delete the series" }));
}
