// One curve over k for each measure. Clicking a point runs with that k.

import { h, svg } from "../dom.js";
import { short } from "../format.js";
import { drawing, extent, label, path, scale } from "../plot.js";
import { note } from "../widgets.js";

const SIZE = [200, 84];
const MEASURES = [
  { name: "Elbow", curve: "inertia", selector: "elbow" },
  { name: "Silhouette", curve: "silhouette" },
  { name: "Gap", curve: "gap" },
  { name: "AIC", curve: "aic" },
  { name: "BIC", curve: "bic" },
  { name: "Davies-Bouldin", curve: "davies_bouldin" },
  { name: "SD", curve: "sd" },
  { name: "RS", curve: "rs" },
];

export function validity({ validity: curves, k }, setK) {
  const figure = ({ name, curve, selector = curve }) =>
    h("figure", {},
      h("figcaption", {}, name, h("small", {}, `picks ${curves.picks[selector]}`)),
      drawing(name, SIZE, shapes(curves.k, curves[curve], { used: k, picked: curves.picks[selector] }, setK)));
  return [note("The band marks this run's k. Click a point to use its k."), h("div", { class: "multiples" }, MEASURES.map(figure))];
}

function shapes(ks, values, { used, picked }, setK) {
  const [x, y] = [scale(extent(ks), [10, 190]), scale(extent(values), [62, 8])];
  const spots = values.map((value, index) => (value === null ? null : [x(ks[index]), y(value)]));
  const dot = (spot, index) =>
    spot && svg("circle", { class: ks[index] === picked ? "stop picked" : "stop", cx: spot[0], cy: spot[1], r: ks[index] === picked ? 4.5 : 2.5, onclick: () => setK(ks[index]) },
      svg("title", {}, `k = ${ks[index]}: ${short(values[index])}`));
  return [
    ks.includes(used) && svg("rect", { class: "band", x: x(used) - 7, y: 0, width: 14, height: 84, rx: 4 }),
    path([[2, 69], [198, 69]], { class: "rule" }),
    ks.map((k) => label(k, x(k), 80)),
    path(spots, { class: "curve" }),
    spots.map(dot),
  ];
}
