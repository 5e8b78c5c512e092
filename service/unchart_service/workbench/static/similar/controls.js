// The forms that search a collection and add to one.

import { seriesName } from "../data/summary.js";
import { h } from "../dom.js";
import { count, percent } from "../format.js";
import { card, field, row, select, slider } from "../widgets.js";

const WAYS = [["series", "shape of a series"], ["look", "look of the picture"], ["outline", "outline"]];
const METRICS = [["dtw", "DTW"], ["euclidean", "Euclidean"], ["lcss", "LCSS"]];
const NAME = "[A-Za-z0-9][A-Za-z0-9_.\\-]{0,63}";

export function searchCard(settings, collections, chart, change) {
  const choice = (label, name, choices) => field(label, select(choices, settings[name], (value) => change({ [name]: value })));
  const range = (label, name, limits) => slider(label, { ...limits, value: settings[name] }, (value) => change({ [name]: value }));
  const series = (chart?.series ?? []).map((each, index) => [index, seriesName(each, index)]);
  const { by, metric } = settings;
  return card("Search",
    choice("Collection", "collection", collections.map(({ name, items }) => [name, `${name} (${count(items, "item")})`])),
    row(choice("Match by", "by", WAYS), by !== "look" && choice("Distance", "metric", METRICS)),
    by === "series" && series.length > 1 && choice("Series", "series", [[undefined, "auto"], ...series]),
    by === "outline" && choice("Scan", "scan", ["radial", "linear"]),
    by !== "look" && metric !== "euclidean" && range("Window", "window", { min: 0, max: 1, step: 0.01, describe: percent }),
    range("Matches", "k", { min: 1, max: 20 }));
}

export function addCard(add, outcome) {
  const title = "Up to 64 letters, digits, dots, dashes and underscores";
  const name = h("input", { required: true, pattern: NAME, placeholder: "reports", title });
  const onsubmit = (event) => {
    event.preventDefault();
    add(name.value);
  };
  const form = h("form", { onsubmit }, field("Name of a new or existing collection", name), row(h("button", {}, "Add this chart"), outcome));
  return card("Add to a collection", form);
}
