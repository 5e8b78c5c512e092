// Changes to a chart's points. Each changes the chart that it is given.

import { categoryOf, renameCategory } from "./axes.js";
import { isMeasurable, mapOf, nearest, sideOf } from "./scale.js";
import { baseUnder, isStacked, spanReader, stackTop, standingOn } from "./stacks.js";
import { refusal, rounded } from "./values.js";

const LEAST_TILT = 2; // pixels

export function isCurve({ kind }) {
  return kind === "line" || kind === "area";
}

/** Within `reach` pixels, the point keeps its x or takes that of another series' point. */
export function movePoint(chart, series, point, wanted, reach = 0) {
  if (!isMeasurable(chart)) return edited(point, { pixel: tenths(wanted) });
  const [map, side] = [needMap(chart, series), sideOf(chart, series.axis)];
  const { base, top, sign } = spanReader(chart, series)(point);
  const stays = Math.abs(wanted[1 - side] - point.pixel[1 - side]) <= (series.kind === "scatter" ? 0 : reach);
  const { along, ...x } = stays ? { along: point.pixel[1 - side] } : xAt(chart, series, wanted, reach);
  if (wanted[side] !== point.pixel[side]) {
    const level = wanted[side] + tiltAt(chart, series, point);
    const [value, worth] = [map.exactAt(level), map.worthAt(level)];
    for (const above of standingOn(chart, series, point.pixel, top)) {
      edited(above.point, { y: rounded(above.point.y + above.sign * (top - value), worth) });
    }
    point.y = rounded(sign * (value - base), worth);
    if ("top" in point) point.top = rounded(value, worth);
    delete point.measured;
  }
  edited(point, { ...x, pixel: tenths(wanted.with(1 - side, along)) });
}

/** Returns the new point's index. */
export function addPointAt(chart, series, wanted, reach) {
  if (!isMeasurable(chart)) throw refusal(`A place in a ${chart.kind} chart tells no value. Add the point under the table.`);
  const [map, side] = [needMap(chart, series), sideOf(chart, series.axis)];
  const { along, ...x } = xAt(chart, series, wanted, reach);
  const pixel = tenths(wanted.with(1 - side, along));
  const near = closest(series.points, pixel);
  const level = pixel[side] + tiltAt(chart, series, near);
  const [value, sign] = [map.exactAt(level), near ? spanReader(chart, series)(near).sign : 1];
  const y = rounded(sign * (value - baseUnder(chart, series, pixel, value)), map.worthAt(level));
  return insert(chart, series, { ...x, y, pixel, ...(isStacked(chart, series) && { top: map.valueAt(level) }) });
}

/** Adds a point by its values, in line with the point `beside` if there is one. Returns its index. */
export function addPoint(chart, series, x, y, beside) {
  const [left, top, right, bottom] = chart.bbox;
  const point = { x, y, pixel: [...(beside?.pixel ?? [(left + right) / 2, (top + bottom) / 2])] };
  if (beside?.position !== undefined) point.position = beside.position;
  if (isMeasurable(chart)) {
    const side = sideOf(chart, series.axis);
    const along = beside?.pixel[1 - side] ?? mapOf(chart, "x")?.pixelOf(x) ?? categoryOf(chart, point)?.pixel;
    if (Number.isFinite(along)) point.pixel[1 - side] = along;
    const base = stackTop(chart, series, point.pixel, y);
    const level = mapOf(chart, series.axis)?.pixelOf(base + y);
    if (Number.isFinite(level)) point.pixel[side] = level;
  }
  return insert(chart, series, point);
}

export function removePoint(series, at) {
  const [removed] = series.points.splice(at, 1);
  if (removed.gap && series.points[at]) series.points[at].gap = true;
}

export function setY(chart, series, point, y) {
  const [map, side] = [isMeasurable(chart) && mapOf(chart, series.axis), sideOf(chart, series.axis)];
  const { base, top, sign } = spanReader(chart, series)(point);
  const shift = (map && map.pixelOf(base + sign * y) - map.pixelOf(top)) || 0;
  if ("top" in point) point.top = Number((base + sign * y).toPrecision(12));
  delete point.measured;
  edited(point, { y, pixel: shifted(point.pixel, side, shift) });
}

/** Gives a row of points another x. A category is renamed wherever it is used. */
export function setX(chart, points, x) {
  const [axis, side, map] = [chart.axes.x, sideOf(chart, "x"), isMeasurable(chart) && mapOf(chart, "x")];
  if (axis.scale !== "category") {
    for (const point of points) edited(point, { x, pixel: shifted(point.pixel, side, (map && map.pixelOf(x) - map.pixelOf(point.x)) || 0) });
    return;
  }
  const tick = categoryOf(chart, points[0]);
  if (tick) return renameCategory(chart, tick, x);
  for (const point of points) point.x = x;
  const pixel = points.reduce((sum, point) => sum + point.pixel[side], 0) / points.length;
  if (isMeasurable(chart)) axis.ticks = [...axis.ticks, { value: x, pixel }].sort((a, b) => a.pixel - b.pixel);
}

export function edited(point, changes) {
  return Object.assign(point, changes, { source: "edited" });
}

/** `{x, along}`, and `position` on a category axis, for a place in the picture. */
function xAt(chart, series, pixel, reach) {
  const [axis, side] = [chart.axes.x, sideOf(chart, "x")];
  const others = chart.series.filter((each) => each !== series).flatMap(({ points }) => points);
  const ticks = axis.ticks.map(({ value, pixel: along }) => ({ x: value, along }));
  const known = [...others.map(({ x, position, pixel: place }) => ({ x, position, along: place[side] })), ...ticks];
  const distance = ({ along }) => Math.abs(along - pixel[side]);
  const found = nearest(known, distance);
  if (found && distance(found) <= reach && series.kind !== "scatter") return { position: positionOf(chart, found.x), ...found };
  if (axis.scale !== "category") {
    const [map, near] = [mapOf(chart, "x"), closest(series.points, pixel)];
    return { x: map ? map.valueAt(pixel[side] + tilt(map, near?.x, near?.pixel[side])) : null, along: pixel[side] };
  }
  const pitch = Math.min(...ticks.slice(1).map(({ along }, at) => Math.abs(along - ticks[at].along)));
  const slot = nearest(ticks, distance);
  const x = slot && distance(slot) <= pitch / 2 ? slot.x : null;
  return { x, position: positionOf(chart, x), along: pixel[side] };
}

function positionOf(chart, x) {
  return x === null ? undefined : chart.series.flatMap(({ points }) => points).find((point) => point.x === x)?.position;
}

/** In a picture that was straightened, a mark lies off its value by about as much as its neighbour does. */
function tiltAt(chart, series, near) {
  const side = sideOf(chart, series.axis);
  return near ? tilt(mapOf(chart, series.axis), spanReader(chart, series)(near).top, near.pixel[side]) : 0;
}

function tilt(map, value, pixel) {
  const offset = map.pixelOf(value) - pixel;
  return Math.abs(offset) >= LEAST_TILT ? offset : 0;
}

function insert(chart, series, values) {
  const point = edited({ low: null, high: null }, { ...values, pixel: tenths(values.pixel) });
  const width = series.points[0]?.width;
  const at = isMeasurable(chart) ? placeAmong(series, point, sideOf(chart, "x")) : series.points.length;
  series.points.splice(at, 0, width ? { ...point, width } : point);
  return at;
}

/** In order along x. In a curve that turns back, where it makes the shortest detour. */
function placeAmong(series, { pixel }, side) {
  const places = series.points.map((point) => point.pixel[side]);
  const way = Math.sign(places.at(-1) - places[0]) || 1;
  if (!isCurve(series) || places.every((place, at) => !at || way * (place - places[at - 1]) >= 0)) {
    return places.filter((place) => way * (pixel[side] - place) >= 0).length;
  }
  const length = (a, b) => (a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : 0);
  const detour = (at) => {
    const [before, after] = [series.points[at - 1]?.pixel, series.points[at]?.pixel];
    return length(before, pixel) + length(pixel, after) - length(before, after);
  };
  return nearest([...places.keys(), places.length], detour);
}

function needMap(chart, series) {
  const map = mapOf(chart, series.axis);
  if (!map) throw refusal(`The ${series.axis} axis has no values yet. Set it first.`);
  return map;
}

function closest(points, [column, row]) {
  return nearest(points, ({ pixel }) => Math.hypot(pixel[0] - column, pixel[1] - row));
}

function shifted(pixel, side, shift) {
  return tenths(pixel.with(side, pixel[side] + (Number.isFinite(shift) ? shift : 0)));
}

function tenths(pixel) {
  return pixel.map((value) => Math.round(10 * value) / 10);
}
