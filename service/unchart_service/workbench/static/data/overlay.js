// What was read, as SVG shapes in the picture's pixels. `unit` is about one pixel of the screen.

import { svg } from "../dom.js";
import { short } from "../format.js";
import { label, path, pressable } from "../plot.js";

const MAX_DOTS = 150; // more dots than this on one line would hide the line

export function box([left, top, right, bottom], kind) {
  const corner = { x: Math.min(left, right), y: Math.min(top, bottom) };
  return svg("rect", { class: kind, ...corner, width: Math.abs(right - left), height: Math.abs(bottom - top) });
}

export function seriesShapes(chart, series, unit) {
  const curve = series.kind === "line" || series.kind === "area";
  const spots = series.points.flatMap((point) => (point.gap ? [null, point.pixel] : [point.pixel]));
  const dot = ({ x, y, pixel: [cx, cy], source }) =>
    svg("circle", { class: source, cx, cy, r: 3.6 * unit }, svg("title", {}, `${x ?? "?"}: ${y} (${source})`));
  return svg("g", { class: "series", style: { color: series.color ?? "black" } },
    curve && [path(spots, { class: "casing" }), path(spots)],
    path(series.points.flatMap((point) => spread(chart, series, point, unit)), { class: "spread" }),
    (!curve || series.points.length <= MAX_DOTS) && series.points.map(dot));
}

/** Values go inside the plot area, next to the printed labels that they should equal. */
export function tickShapes(chart, name, across, unit, onPress) {
  const [left, top, right, bottom] = chart.bbox;
  const far = name === "y2";
  const [edge, inward] = across ? (far ? [top, 1] : [bottom, -1]) : far ? [right, -1] : [left, 1];
  const { scale, ticks } = chart.axes[name];
  if (scale === "category") return [];
  return ticks.map((tick) => {
    const at = (depth) => (across ? [tick.pixel, edge + inward * depth * unit] : [edge + inward * depth * unit, tick.pixel]);
    const text = label(short(tick.value, 7), ...at(across ? 14 : 9), across ? "middle" : far ? "end" : "start");
    const press = pressable(`Correct the ${name} tick ${tick.value}`, () => onPress(tick));
    return svg("g", { class: "tick", ...press }, path([at(0), at(6)]), text);
  });
}

/** Capped strokes from a point to the ends of its error bar, quartiles and whiskers. */
function spread(chart, series, point, unit) {
  const { scale, ticks } = chart.axes[series.axis] ?? chart.axes.y;
  if (ticks.length < 2) return [];
  const level = scale === "log" ? Math.log10 : Number;
  const slope = (ticks.at(-1).pixel - ticks[0].pixel) / (level(ticks.at(-1).value) - level(ticks[0].value));
  const [column, row] = point.pixel;
  const at = (along, aside) => (chart.orientation === "vertical" ? [column + aside, row + along] : [column + along, row + aside]);
  return [point.low, point.high, point.min, point.max]
    .map((value) => slope * (level(value ?? NaN) - level(point.y)))
    .filter(Number.isFinite)
    .flatMap((shift) => [null, at(0, 0), at(shift, 0), at(shift, -4 * unit), at(shift, 4 * unit)]);
}
