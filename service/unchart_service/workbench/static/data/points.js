// The table of points: one row an x, one column a series.

import { h } from "../dom.js";
import { count } from "../format.js";
import { card, note, swatch, table } from "../widgets.js";
import { seriesName } from "./summary.js";

const MAX_ROWS = 500;

export function pointsCard(chart, onHover) {
  if (!chart.series.length) return card("Table", note("No series were found."));
  const rows = rowsOf(chart);
  const heads = chart.series.map((series, index) => {
    const unit = chart.axes[series.axis]?.unit;
    return [swatch(series.color), seriesName(series, index), unit && ` (${unit})`];
  });
  const cells = ({ x, points }) => [x ?? "(no label)", ...chart.series.map((_, index) => cell(points[index], onHover))];
  return card("Table",
    table([chart.axes.x.label ?? "x", ...heads], rows.slice(0, MAX_ROWS).map(cells)),
    rows.length > MAX_ROWS && note(`The first ${MAX_ROWS} of ${count(rows.length, "row")}. The exports hold them all.`));
}

/** A series that repeats an x gets a row for each repeat. */
function rowsOf(chart) {
  const rows = new Map();
  chart.series.forEach((series, index) => {
    const seen = new Map();
    for (const point of series.points) {
      seen.set(point.x, (seen.get(point.x) ?? 0) + 1);
      const key = JSON.stringify([point.x, seen.get(point.x)]);
      if (!rows.has(key)) rows.set(key, { x: point.x, points: [] });
      rows.get(key).points[index] = point;
    }
  });
  const byX = (a, b) => (a.x > b.x) - (a.x < b.x);
  return chart.axes.x.scale === "category" ? [...rows.values()] : [...rows.values()].sort(byX);
}

function cell(point, onHover) {
  if (!point) return null;
  const range = (low, high) => (low ?? high ?? null) !== null && h("small", {}, ` ${low ?? "…"} to ${high ?? "…"}`);
  const events = { onpointerenter: () => onHover(point.pixel), onpointerleave: () => onHover(null) };
  return h("div", { class: point.source, title: point.source, ...events },
    point.y, range(point.low, point.high), range(point.min, point.max));
}
