// The settings of a clustering: method, k and the weight of each dimension.

import { h } from "../dom.js";
import { short } from "../format.js";
import { button, card, field, row, select, slider } from "../widgets.js";

const METHODS = ["kmeans", "gmm", "dpgmm", "dbscan", "optics"];
const SELECTORS = ["elbow", "silhouette", "gap", "aic", "bic", "davies_bouldin", "sd", "rs"];
const MAX_K = 24;
const TINY_WEIGHT = 0.05;

export function controls(settings, result, isTable, change) {
  const optional = (name, choices) => select([[undefined, "auto"], ...choices], settings[name], (value) => change({ [name]: value }));
  const k = { min: 0, max: MAX_K, value: settings.k ?? 0, describe: (value) => value || "auto" };
  return card("Settings",
    row(field("Method", optional("method", METHODS)), field("Choose k by", optional("select", SELECTORS))),
    isTable && row(
      field("Decimal mark", optional("decimal", [[".", "point"], [",", "comma"]])),
      field("First row", optional("header", [[true, "names"], [false, "data"]]))),
    slider("k", k, (value) => change({ k: value || undefined })),
    result && weights(settings, result, change));
}

/** What an arrow key adds: a round share of the range. */
function stepFor(max) {
  return Number(short(max / 20, 1));
}

/** A recommended weight also undoes its column's units, so a tiny one gets a slider with a finer range. */
function weights(settings, { dimensions, recommended_weights: recommended }, change) {
  const used = settings.weights ?? dimensions.map(() => 1);
  const weight = ({ name }, index) => {
    const tiny = settings.weights && recommended[index] > 0 && recommended[index] < TINY_WEIGHT;
    const max = Math.max(used[index], tiny ? Number(short(10 * recommended[index], 1)) : 2);
    const range = { min: 0, max, step: stepFor(max), value: used[index], describe: (value) => short(value, 3) };
    return slider(name, range, (value) => change({ weights: used.with(index, Number(short(value, 3))) }));
  };
  return h("fieldset", {}, h("legend", {}, "Weights"),
    h("div", { class: "weights" }, dimensions.map(weight)),
    row(button("Use recommended", () => change({ weights: recommended })), button("Equal", () => change({ weights: undefined }))));
}
