// What was read, as SVG shapes in the picture's pixels. `unit` is one pixel of the screen.

import { X_ENDS } from "../chart/axes.js";
import { isCurve } from "../chart/points.js";
import { isMeasurable, mapOf, sideOf } from "../chart/scale.js";
import { svg } from "../dom.js";
import { short } from "../format.js";
import { label, path, pressable } from "../plot.js";

const DOT_ROOM = 7; // screen pixels that a curve needs for each dot, or its dots would hide it
const TICK_ROOM = 13;

export function box([left, top, right, bottom], kind) {
  const corner = { x: Math.min(left, right), y: Math.min(top, bottom) };
  return svg("rect", { class: kind, ...corner, width: Math.abs(right - left), height: Math.abs(bottom - top) });
}

/** Dots are strokes of no length with round ends, so that thousands make one element. */
export function seriesShapes(chart, series, unit, dim) {
  const spots = series.points.flatMap((point) => (point.gap ? [null, point.pixel] : [point.pixel]));
  const crowded = isCurve(series) && series.points.length * DOT_ROOM * unit > 2 * (chart.bbox[2] - chart.bbox[0]);
  const dots = (kind, wanted) => svg("path", { class: kind, d: series.points.filter(wanted).map(({ pixel }) => `M${pixel}h.001`).join("") });
  const shown = ({ source }) => !crowded || source === "edited";
  return svg("g", { class: dim ? "series dim" : "series", style: { color: series.color ?? "black" } },
    isCurve(series) && [path(spots, { class: "casing" }), path(spots)],
    path(spreads(chart, series, unit), { class: "spread" }),
    series.censored && path(censorMarks(chart, series, unit), { class: "spread censored" }),
    dots("rims", shown), dots("dots", shown), dots("hollows", (point) => shown(point) && point.source === "interpolated"));
}

/** Where a tick's value is written: inside the plot area, next to the printed label that it should equal. */
export function tickPlacer(chart, name, unit) {
  const [left, top, right, bottom] = chart.bbox;
  const across = sideOf(chart, name) === 0;
  const rank = Number(name.slice(1)) || 1; // y2 and y4 take the far side, and y3 and y4 stand further in
  const [edge, inward] = [[[left, 1], [right, -1]], [[bottom, -1], [top, 1]]][Number(across)][1 - (rank % 2)];
  const indent = Math.floor((rank - 1) / 2) * (across ? 18 : 50);
  const at = ({ pixel }, depth) => {
    const inside = edge + inward * (indent + depth) * unit;
    return across ? [pixel, inside] : [inside, pixel];
  };
  return { at, depth: across ? 14 : 9, anchor: across ? "middle" : inward > 0 ? "start" : "end" };
}

/** Categories are left to the table, where long names have room. */
export function tickShapes(chart, name, unit, onPress) {
  const { scale, ticks } = chart.axes[name];
  const { at, depth, anchor } = tickPlacer(chart, name, unit);
  const room = (tick) => unit * (anchor === "middle" ? 7 * String(short(tick.value, 7)).length + 4 : TICK_ROOM);
  let written = -Infinity;
  return (scale === "category" ? [] : ticks).map((tick, index) => {
    const fits = Math.abs(tick.pixel - written) >= room(tick);
    if (fits) written = tick.pixel;
    const press = pressable(`Correct the ${name} tick ${tick.value}`, () => onPress(index));
    return svg("g", { class: tick.typed ? "tick typed" : "tick", ...press },
      path([at(tick, 0), at(tick, 6)]), fits && label(short(tick.value, 7), ...at(tick, depth), anchor));
  });
}

/** Lines across the plot area at the two places that the form of an axis names. */
export function draftRules(chart, { name, ends }) {
  const [left, top, right, bottom] = chart.bbox;
  const rule = (pixel) => (sideOf(chart, name) ? [null, [left, pixel], [right, pixel]] : [null, [pixel, top], [pixel, bottom]]);
  return path(ends.map(({ place }) => Number(place)).filter(Number.isFinite).flatMap(rule), { class: "draft" });
}

/** Another chart of the page, which a click opens. */
export function neighbourShapes(chart, index, unit, onPress) {
  const outline = chart.region ?? chart.bbox;
  return svg("g", { class: "neighbour", ...pressable(`Open chart ${index}`, onPress) },
    box(outline, "region"), label(`Chart ${index}`, outline[0] + 5 * unit, outline[1] + 14 * unit, "start"));
}

/** Capped strokes from each point to the ends of its error bars, quartiles and whiskers, and to a candle's open. */
function spreads(chart, series, unit) {
  const along = (name, start, keys) => {
    const [map, side] = [isMeasurable(chart) && mapOf(chart, name), sideOf(chart, name)];
    return !map ? [] : series.points.flatMap((point) => {
      const [column, row] = point.pixel;
      const at = (shift, aside) => (side ? [column + aside, row + shift] : [column + shift, row + aside]);
      return keys
        .filter((key) => (point[key] ?? null) !== null)
        .map((key) => map.pixelOf(point[key]) - map.pixelOf(point[start]))
        .filter(Number.isFinite)
        .flatMap((shift) => [null, at(0, 0), at(shift, 0), at(shift, -4 * unit), at(shift, 4 * unit)]);
    });
  };
  return [...along(series.axis, "y", ["low", "high", "min", "max", "open"]), ...along("x", "x", X_ENDS)];
}

/** A stroke across a survival curve at each censor time. */
function censorMarks(chart, series, unit) {
  const [map, side] = [mapOf(chart, "x"), sideOf(chart, "x")];
  return series.censored.flatMap((time) => {
    const before = map && series.points.findLast(({ x }) => x <= time);
    const end = (aside) => before.pixel.with(side, map.pixelOf(time)).with(1 - side, before.pixel[1 - side] + aside * unit);
    return before ? [null, end(-8), end(8)] : [];
  });
}
