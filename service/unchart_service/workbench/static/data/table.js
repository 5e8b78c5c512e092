// The table of points, with one row an x and one column a series. Every cell can be typed in.

import { X_ENDS } from "../chart/axes.js";
import { addPoint, edited, removePoint, setX, setY } from "../chart/points.js";
import { isMeasurable, sideOf } from "../chart/scale.js";
import { seriesName } from "../chart/series.js";
import { daysOf, numberIn, refusal, valueIn } from "../chart/values.js";
import { h } from "../dom.js";
import { button, card, field, form, note, paged, swatch, table, textInput } from "../widgets.js";

const ROWS = 50;
const FURTHER = ["low", "high", "min", "max", "open", "width", "size"];

export function tableCard(editor) {
  const { chart, state } = editor;
  if (!chart.series.length) return card("Table", note("There is no series."));
  const all = rowsOf(chart);
  const following = Math.floor(all.findIndex(({ points }) => points[state.series] === state.point) / ROWS);
  state.lastRows = state.rows ?? (following < 0 ? (state.lastRows ?? 0) : following);
  const [rows, pager] = paged(all, ROWS, state.lastRows, (page) => editor.set({ rows: page }));
  const heads = chart.series.map((series, index) => {
    const unit = chart.axes[series.axis]?.unit;
    return [swatch(series.color), seriesName(series, index), unit && ` (${unit})`];
  });
  const cells = (row) => [xCell(editor, row), ...chart.series.map((_, index) => cell(editor, row, index))];
  return card("Table", table([chart.axes.x.label ?? "x", ...heads], rows.map(cells)), pager, h("div", { class: "point-forms" }, pointFields(editor), adder(editor), survivalFields(editor)));
}

/** Rows of `{x, points}`, where `points` has each series' index of its point. A series that repeats an x gets a row for each repeat. */
function rowsOf(chart) {
  const [rows, side] = [new Map(), sideOf(chart, "x")];
  chart.series.forEach((series, index) => {
    const seen = new Map();
    series.points.forEach(({ x, pixel, position }, at) => {
      const name = x ?? (position === undefined ? null : Math.round(position));
      seen.set(name, (seen.get(name) ?? 0) + 1);
      const key = JSON.stringify([name, seen.get(name)]);
      if (!rows.has(key)) rows.set(key, { x, place: pixel[side], points: [] });
      rows.get(key).points[index] = at;
    });
  });
  const order = ({ x, place }) => (chart.axes.x.scale === "category" ? place : typeof x === "string" ? daysOf(x) : x);
  return isMeasurable(chart) ? [...rows.values()].sort((a, b) => order(a) - order(b)) : [...rows.values()];
}

function pointsIn(chart, row) {
  return row.points.flatMap((at, index) => [chart.series[index].points[at]]);
}

function xCell(editor, row) {
  const set = (text) => editor.edit((chart) => setX(chart, pointsIn(chart, row), valueIn(text, chart.axes.x)));
  return textInput(`x ${row.x ?? "with no label"}`, row.x, set, { placeholder: "no label" });
}

/** Typing in an empty cell adds a point, and emptying one deletes it. */
function cell(editor, row, index) {
  const { chart, state } = editor;
  const at = row.points[index];
  const point = chart.series[index].points[at];
  const set = (text) => editor.edit((each) => {
    const series = each.series[index];
    if (point && text) return setY(each, series, series.points[at], numberIn(text));
    if (point) removePoint(series, at);
    editor.set({ series: index, point: point ? null : addPoint(each, series, row.x, numberIn(text), pointsIn(each, row)[0]) });
  });
  const range = (low, high) => (low ?? high ?? null) !== null && h("small", {}, `${low ?? "…"} to ${high ?? "…"}`);
  const isChosen = Boolean(point) && index === state.series && at === state.point;
  const attributes = { class: point?.source, title: point?.source, "aria-current": isChosen && "true", onfocus: () => editor.choose(index, at ?? null) };
  return h("div", { class: "cell" },
    point?.summary && h("small", {}, "summary"), range(point?.min, point?.max), range(point?.low, point?.high),
    textInput(`${seriesName(chart.series[index], index)} at ${row.x ?? "no label"}`, point?.y, set, attributes));
}

/** The chosen point's own x, its error bar, and whatever else it holds. */
function pointFields(editor) {
  const { point, state } = editor;
  if (!point) return null;
  const at = state.point;
  const set = (key) => (text) => editor.edit((_, series) => edited(series.points[at], { [key]: text ? numberIn(text) : null }));
  const setXEnd = (key) => (text) => editor.edit((chart, series) => edited(series.points[at], { [key]: text ? valueIn(text, chart.axes.x) : null }));
  const setOwnX = (text) => editor.edit((chart, series) => {
    const x = valueIn(text, chart.axes.x);
    if (chart.axes.x.scale === "category") edited(series.points[at], { x });
    else setX(chart, [series.points[at]], x);
  });
  return h("div", { class: "row fields", role: "group", "aria-label": "Chosen point" },
    field("Chosen point: x", textInput("x of the point", point.x, setOwnX)),
    FURTHER.filter((key) => key in point).map((key) => field(key, textInput(`${key} of the point`, point[key], set(key)))),
    X_ENDS.filter((key) => key in point).map((key) => field(key, textInput(`${key} of the point`, point[key], setXEnd(key)))),
    button("Delete point", () => editor.removePoint()));
}

/** The chosen survival curve's censor times and numbers at risk, each as a list to type in. */
function survivalFields(editor) {
  const series = editor.chart.series[editor.state.series];
  if (!series.censored) return null;
  const items = (text) => text.replace(/\s*:\s*/g, ":").split(/[\s;]+/).filter(Boolean);
  const entry = (item) => {
    const [x, count] = item.split(":").map(numberIn);
    if (!Number.isInteger(count) || count < 0) throw refusal(`${item} is no time with a count. Type pairs such as 0: 80; 6: 63.`);
    return { x, count };
  };
  const setTimes = (text) => editor.edit((_, own) => (own.censored = items(text).map(numberIn).sort((a, b) => a - b)));
  const setCounts = (text) => editor.edit((_, own) => (own.at_risk = text ? items(text).map(entry) : null));
  const counts = (series.at_risk ?? []).map(({ x, count }) => `${x}: ${count}`);
  return [
    field("Censor times", textInput("Censor times", series.censored.join("; "), setTimes)),
    field("At risk, as time: count", textInput("Numbers at risk", counts.join("; "), setCounts)),
  ];
}

function adder(editor) {
  const { chart, state } = editor;
  const add = ({ x, y }) => editor.edit((each, series) => editor.choose(state.series, addPoint(each, series, valueIn(x.trim(), each.axes.x), numberIn(y))));
  return form(add, { class: "row fields" },
    field("New point: x", h("input", { name: "x" })),
    field("y", h("input", { name: "y", "aria-label": "New point: y" })),
    h("button", { title: `Add to ${seriesName(chart.series[state.series], state.series)}` }, "Add"));
}
