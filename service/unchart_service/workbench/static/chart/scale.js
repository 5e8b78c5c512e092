// The map between an axis's values and the picture's pixels, recovered from a chart.

import { daysOf, isoOf, rounded } from "./values.js";

const WITHOUT_STRAIGHT_AXES = ["pie", "radar", "polar", "heatmap"];
const SAMPLE = 20;

/** Whether a place in the picture tells a value. */
export function isMeasurable(chart) {
  return !WITHOUT_STRAIGHT_AXES.includes(chart.kind);
}

export function axisNames(chart) {
  return Object.keys(chart.axes).filter((name) => chart.axes[name]);
}

export function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best), items[0]);
}

/** 0 if the axis's pixels are columns, and 1 if rows. The points decide, since a picture may lie on its side. */
export function sideOf(chart, name) {
  const axis = chart.axes.x;
  const usual = Number(chart.orientation === "horizontal");
  const map = mapThrough(axis.scale, axis.ticks);
  const place = (x) => (map ? map.pixelOf(x) : axis.ticks.find(({ value }) => value === x)?.pixel);
  const points = isMeasurable(chart) ? (chart.series[0]?.points.slice(0, SAMPLE) ?? []) : [];
  const miss = (side) => points.reduce((sum, { x, pixel }) => sum + (Math.abs(place(x) - pixel[side]) || 0), 0);
  const side = 4 * miss(1 - usual) < miss(usual) ? 1 - usual : usual;
  return name === "x" ? side : 1 - side;
}

/** The pixels at which the plot area starts and ends, along an axis. */
export function edgesOf(chart, name) {
  const [left, top, right, bottom] = chart.bbox;
  return sideOf(chart, name) ? [bottom, top] : [left, right];
}

/** The map of an axis, or null if it has none, as with categories. */
export function mapOf(chart, name) {
  const { scale, ticks } = chart.axes[name];
  if (scale === "relative") return mapThrough("linear", edgesOf(chart, name).map((pixel, value) => ({ pixel, value })));
  if (ticks.length > 1 || !isMeasurable(chart)) return mapThrough(scale, ticks);
  const side = sideOf(chart, name); // printed values can calibrate an axis that has no ticks
  const series = chart.series.filter(({ axis }) => name === "x" || axis === name).slice(0, chart.stacked ? 1 : undefined);
  const marks = series.flatMap(({ points }) => points.map(({ x, y, pixel }) => ({ value: name === "x" ? x : y, pixel: pixel[side] })));
  return mapThrough(scale, marks.length ? [nearest(marks, ({ pixel }) => pixel), nearest(marks, ({ pixel }) => -pixel)] : []);
}

/**
 * `{pixelOf, exactAt, valueAt, worthAt, isStraight}`, or null unless the ticks run one way. Ticks that fit no one line
 * are read between neighbours. `exactAt` gives dates in days, and `valueAt(pixel, like)` keeps the form of an old value.
 */
export function mapThrough(scale, ticks) {
  const known = ticks.filter(({ value }) => value !== null).toSorted((a, b) => a.pixel - b.pixel);
  if (scale === "category" || known.length < 2) return null;
  const first = known[0].value;
  const [toLevel, fromLevel] = formula(scale, first);
  const all = known.map(({ pixel, value }) => [pixel, toLevel(value)]);
  const way = Math.sign(all.at(-1)[1] - all[0][1]);
  const inOrder = ([pixel, level], at) => Number.isFinite(level) && (!at || (pixel > all[at - 1][0] && way * (level - all[at - 1][1]) > 0));
  if (!all.every(inOrder)) return null;
  const ends = [all[0], all.at(-1)];
  const knots = all.every(([pixel, level]) => Math.abs(between(ends, 1, level) - pixel) < 1) ? ends : all;
  const exactAt = (pixel) => fromLevel(between(knots, 0, pixel));
  const worthAt = (pixel) => Math.abs(exactAt(pixel + 0.5) - exactAt(pixel - 0.5));
  const valueAt = (pixel, like) => {
    const [exact, worth] = [exactAt(pixel), worthAt(pixel)];
    if (typeof first !== "string") return rounded(exact, worth, like);
    return Math.abs(daysOf(like) - exact) < worth / 10 ? like : isoOf(exact, first, worth);
  };
  return { pixelOf: (value) => between(knots, 1, toLevel(value ?? NaN)), exactAt, valueAt, worthAt, isStraight: knots === ends };
}

/** To the level that is linear in pixels, and back. */
function formula(scale, like) {
  if (typeof like === "string") return [daysOf, Number];
  const sign = Math.sign(like);
  if (scale === "log") return [(value) => Math.log10(sign * value), (level) => sign * 10 ** level];
  if (scale === "reciprocal") return [(value) => 1 / value, (level) => 1 / level];
  return [Number, Number];
}

/** On the line through the pairs: the other half of the pair that has `value` at the index `given`. */
function between(pairs, given, value) {
  const way = Math.sign(pairs.at(-1)[given] - pairs[0][given]);
  const after = pairs.findIndex((pair, at) => at > 0 && (way * (pair[given] - value) >= 0 || at === pairs.length - 1));
  const [a, b] = [pairs[after - 1], pairs[after]];
  return a[1 - given] + ((value - a[given]) / (b[given] - a[given])) * (b[1 - given] - a[1 - given]);
}
