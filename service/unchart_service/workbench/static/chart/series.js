// Names and changes of whole series and charts.

import { colourAt } from "../plot.js";
import { moveToAxis } from "./axes.js";
import { sideOf } from "./scale.js";

const NO_TREND = { label: null, confidence: 0, source: "series" }; // the server works it out

/** Series and charts count from 0, as in the exports. */
export function seriesName(series, index) {
  return series.name ?? `Series ${index}`;
}

export function addSeries(chart) {
  const [kind, color] = [chart.series.at(-1)?.kind ?? "line", colourAt(chart.series.length % 8)];
  chart.series.push({ name: null, kind, role: "data", axis: "y", color, points: [], trend: NO_TREND, confidence: chart.confidence });
}

export function removeSeries(chart, index) {
  chart.series.splice(index, 1);
  chart.warnings = chart.warnings.filter(({ series }) => series !== index);
  for (const warning of chart.warnings) if (warning.series > index) warning.series -= 1;
}

/** Moves the points of one series into another, in order along x. */
export function mergeSeries(chart, from, into) {
  const [source, target, side] = [chart.series[from], chart.series[into], sideOf(chart, "x")];
  if (source.axis !== target.axis) moveToAxis(chart, source, target.axis);
  target.points = [...target.points, ...source.points].sort((a, b) => a.pixel[side] - b.pixel[side]);
  target.name ??= source.name;
  if (source.censored) target.censored = [...(target.censored ?? []), ...source.censored].sort((a, b) => a - b);
  if (source.at_risk) target.at_risk ??= source.at_risk;
  removeSeries(chart, from);
}

/** A chart with nothing read, for a person to fill in. */
export function emptyChart(page, bbox) {
  const axis = () => ({ scale: "relative", label: null, unit: null, ticks: [] });
  const chart = {
    page, bbox, region: bbox, kind: "line", orientation: "vertical", title: null, texts: [],
    axes: { x: axis(), y: axis() }, series: [], trend: NO_TREND, confidence: 0, warnings: [],
  };
  addSeries(chart);
  return chart;
}

/** Puts a chart that was read from a cut-out in its place on the page. */
export function placeOnPage(chart, page, corner) {
  const moved = (places) => places && places.map((value, at) => Math.round(100 * (value + corner[at % 2])) / 100);
  const sides = Object.entries(chart.axes).map(([name, axis]) => [axis?.ticks ?? [], sideOf(chart, name)]);
  for (const [ticks, side] of sides) for (const tick of ticks) tick.pixel += corner[side];
  for (const point of chart.series.flatMap(({ points }) => points)) point.pixel = moved(point.pixel);
  for (const warning of chart.warnings) warning.bbox = moved(warning.bbox);
  return Object.assign(chart, { page, bbox: moved(chart.bbox), region: moved(chart.region) });
}

/** The share of the smaller plot area that two charts have in common. */
export function overlap(a, b) {
  const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);
  const common = a.bbox.map((edge, at) => (at < 2 ? Math.max : Math.min)(edge, b.bbox[at]));
  return a.page === b.page ? area(common) / Math.min(area(a.bbox), area(b.bbox)) : 0;
}
