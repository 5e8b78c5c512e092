// The forms that search a collection, add to it and remove from it.

import { seriesName } from "../chart/series.js";
import { h } from "../dom.js";
import { count, percent } from "../format.js";
import { button, card, field, form, note, row, select, slider } from "../widgets.js";

const WAYS = [["series", "shape of a series"], ["look", "look of the picture"], ["outline", "outline"]];
const METRICS = [["dtw", "DTW"], ["euclidean", "Euclidean"], ["lcss", "LCSS"]];
const NAME = "[A-Za-z0-9][A-Za-z0-9_.\\-]{0,63}";

/** The indices of the series that have a shape to search by. */
export function shapely(chart) {
  const hasShape = ({ kind, role, points }) => kind !== "pie" && role === "data" && new Set(points.map(({ y }) => y)).size > 1;
  return (chart?.series ?? []).flatMap((series, index) => (hasShape(series) ? [index] : []));
}

export function searchCard(settings, collections, chart, change) {
  const choice = (label, name, choices) => field(label, select(choices, settings[name], (value) => change({ [name]: value })));
  const range = (label, name, limits) => slider(label, { ...limits, value: settings[name] }, (value) => change({ [name]: value }));
  const series = shapely(chart).map((index) => [index, seriesName(chart.series[index], index)]);
  const { by, metric } = settings;
  return card("Search",
    choice("Collection", "collection", collections.map(({ name, items }) => [name, `${name} (${count(items, "item")})`])),
    row(choice("Match by", "by", series.length ? WAYS : WAYS.slice(1)), by !== "look" && choice("Distance", "metric", METRICS)),
    by === "series" && series.length > 1 && choice("Series", "series", series),
    by === "outline" && choice("Scan", "scan", ["radial", "linear"]),
    by !== "look" && metric !== "euclidean" && range("Window", "window", { min: 0, max: 1, step: 0.01, describe: percent }),
    range("Matches", "k", { min: 1, max: 20 }));
}

export function addCard(add, outcome) {
  const title = "Up to 64 letters, digits, dots, dashes and underscores";
  const name = h("input", { name: "name", required: true, pattern: NAME, placeholder: "reports", title });
  return card("Add to a collection",
    form((fields) => add(fields.name), {}, field("Name of a new or existing collection", name), row(h("button", {}, "Add this chart"), outcome)));
}

/** `more` is null once all the items are listed. */
export function itemsCard(name, items, { more, remove, drop }) {
  const item = ({ id, label }) =>
    h("li", { class: "row spaced" }, h("span", { title: id }, label ?? id), button("Remove", () => remove(id), { class: "plain", "aria-label": `Remove ${label ?? id}` }));
  return card("Items",
    items.length ? h("ul", { class: "items" }, items.map(item)) : note(`${name} is empty.`),
    row(more && button("Show more", more), button("Delete the collection", drop)));
}
