// Changes to a chart's axes, and to the values that follow from them. Each changes the chart that it is given.
// A tick whose value a person gave is `typed`, and later corrections leave it as it is.

import { AXES } from "../names.js";
import { isMeasurable, mapOf, mapThrough, nearest, sideOf } from "./scale.js";
import { spanReader } from "./stacks.js";
import { refusal, rounded, valueIn } from "./values.js";

const LEVELS = ["low", "high", "min", "max", "open", "top"]; // a point's further places on its value axis
export const X_ENDS = ["x_low", "x_high"];
const SAME_PLACE = 3; // pixels

export function correctTick(chart, name, at, text) {
  const axis = chart.axes[name];
  const tick = { pixel: axis.ticks[at].pixel, value: valueIn(text, axis), typed: true };
  const ticks = axis.ticks.with(at, tick);
  const isBroken = chart.warnings.some(({ code }) => code === "broken_axis") && !mapOf(chart, name)?.isStraight;
  const followsNoFormula = axis.scale === "uneven" || isBroken;
  const typed = ticks.filter((each) => each.typed);
  const references = followsNoFormula ? ticks : typed.length > 1 ? typed : [tick, partnerOf(tick, axis.ticks[at], axis)];
  const isBent = !followsNoFormula && typed.length <= 2 && mapOf(chart, name)?.isStraight === false;
  setTicks(chart, name, axis.scale, isBent ? withSameBend(axis, references) : references, ticks);
}

/** In a photograph taken at an angle, equal steps are unequal in pixels. So each tick's place is told by its old value. */
function withSameBend({ scale, ticks }, references) {
  const line = mapThrough(scale, [ticks[0], ticks.at(-1)]);
  const even = (pixel) => line.pixelOf(ticks.find((tick) => tick.pixel === pixel).value);
  const map = mapThrough(scale, references.map(({ pixel, value }) => ({ pixel: even(pixel), value })));
  const reread = ({ pixel, value }) => references.find((each) => each.pixel === pixel) ?? { pixel, value: map.valueAt(even(pixel), value) };
  return map ? ticks.map(reread) : references;
}

/** A tick that is wrong by a power of ten has lost a decimal mark or a multiplier, and so have the others. */
function partnerOf(tick, was, axis) {
  const far = nearest(axis.ticks, ({ pixel }) => -Math.abs(pixel - tick.pixel));
  const power = Math.log10(tick.value / was.value);
  return Math.abs(power - Math.round(power)) < 1e-9 ? { ...far, value: far.value * 10 ** Math.round(power) } : far;
}

/** Sets an axis by two `{pixel, text}`, whatever it was before. */
export function calibrate(chart, name, scale, ends) {
  if (scale === "category") return makeCategories(chart);
  const references = ends.map(({ pixel, text }) => ({ pixel, value: valueIn(text, { ...chart.axes[name], scale }), typed: true }));
  const isApart = (tick) => references.every(({ pixel }) => Math.abs(pixel - tick.pixel) > SAME_PLACE);
  const others = chart.axes[name].ticks.filter(isApart).map(({ pixel }) => ({ pixel }));
  setTicks(chart, name, scale, references, [...references, ...others].sort((a, b) => a.pixel - b.pixel));
}

function setTicks(chart, name, scale, references, ticks) {
  const [before, after] = [mapOf(chart, name), mapThrough(scale, references)];
  if (!after) throw refusal(`A ${scale} axis cannot have those values there. They must differ and run one way${scale === "log" ? ", on one side of zero" : ""}.`);
  if (name === "x") rereadX(chart, before, after);
  for (const series of chart.series) {
    if (series.axis === name) rereadValues(chart, series, before, after);
  }
  const reread = ({ pixel, value }) => ({ pixel, value: after.valueAt(pixel, value) });
  const [a, b] = references.map(({ pixel }) => after.exactAt(pixel));
  const resolution = Math.abs((scale === "log" ? Math.log10(b / a) : b - a) / (references[1].pixel - references[0].pixel));
  const all = ticks.map((tick) => (tick.typed ? tick : reread(tick)));
  Object.assign(chart.axes[name], { scale, resolution: Number(resolution.toPrecision(3)), ticks: all });
  const areAllSet = Object.values(chart.axes).every((axis) => axis?.scale !== "relative");
  if (areAllSet) chart.warnings = chart.warnings.filter(({ code }) => code !== "axis_unreadable");
}

/** Values go through the old map and not the point's own pixel, which keeps printed ones exact and allows for a tilt. */
function rereadX(chart, before, after) {
  const side = sideOf(chart, "x");
  for (const series of chart.series) {
    for (const point of series.points) {
      const pixel = before && point.x !== null ? before.pixelOf(point.x) : point.pixel[side];
      if (point.width && before) point.width = rounded((point.width * after.worthAt(pixel)) / before.worthAt(pixel), after.worthAt(pixel));
      point.x = after.valueAt(pixel, point.x);
      delete point.position;
    }
    if (!before) continue;
    const reread = (x) => after.valueAt(before.pixelOf(x), x);
    for (const point of series.points) for (const key of X_ENDS) if ((point[key] ?? null) !== null) point[key] = reread(point[key]);
    if (series.censored) series.censored = series.censored.map(reread);
    for (const entry of series.at_risk ?? []) entry.x = reread(entry.x);
  }
}

function rereadValues(chart, series, before, after) {
  const [spanOf, side] = [spanReader(chart, series), sideOf(chart, series.axis)];
  if (!before && !isMeasurable(chart)) return;
  for (const point of series.points) {
    const placeOf = (value) => [before?.pixelOf(value), point.pixel[side]].find(Number.isFinite);
    const { base, sign } = spanOf(point);
    const size = (value) => {
      const pixel = placeOf(base + sign * value);
      return rounded(sign * (after.exactAt(pixel) - (base && after.exactAt(placeOf(base)))), after.worthAt(pixel), value);
    };
    for (const key of ["y", "measured"]) if (typeof point[key] === "number") point[key] = size(point[key]);
    for (const key of LEVELS) if (typeof point[key] === "number") point[key] = after.valueAt(placeOf(point[key]), point[key]);
    if (point.low !== null && point.high !== null && point.low > point.high) [point.low, point.high] = [point.high, point.low];
    if (point.min > point.max) [point.min, point.max] = [point.max, point.min];
  }
}

function makeCategories(chart) {
  const side = sideOf(chart, "x");
  const ticks = [];
  for (const point of chart.series.flatMap(({ points }) => points).sort((a, b) => a.pixel[side] - b.pixel[side])) {
    const pixel = point.pixel[side];
    if (!ticks.length || pixel - ticks.at(-1).pixel > SAME_PLACE) ticks.push({ pixel, value: point.x === null ? null : String(point.x) });
    Object.assign(point, { x: ticks.at(-1).value, position: ticks.length - 1 });
  }
  Object.assign(chart.axes.x, { scale: "category", resolution: null, ticks });
}

/** The tick that gives a point its name, if any does. */
export function categoryOf(chart, point, side = sideOf(chart, "x")) {
  return nearest(chart.axes.x.ticks.filter(({ value }) => value === point.x), ({ pixel }) => Math.abs(pixel - point.pixel[side]));
}

export function renameCategory(chart, tick, name) {
  const side = sideOf(chart, "x");
  const named = chart.series.flatMap(({ points }) => points).filter((point) => categoryOf(chart, point, side) === tick);
  for (const point of named) point.x = name;
  tick.value = name;
}

export function freeAxis(chart) {
  return AXES.find((name) => !chart.axes[name]);
}

/** The new axis starts as a copy of y. */
export function addAxis(chart) {
  const ticks = chart.axes.y.ticks.map(({ pixel, value }) => ({ pixel, value }));
  chart.axes[freeAxis(chart)] = { ...chart.axes.y, label: null, unit: null, ticks };
}

export function moveToAxis(chart, series, name) {
  const after = mapOf(chart, name);
  if (!after) throw refusal(`The ${name} axis has no values yet. Set it first.`);
  rereadValues(chart, series, mapOf(chart, series.axis), after);
  series.axis = name;
}
