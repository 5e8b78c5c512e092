// A histogram for each dimension, split by cluster, with the most clustered dimension first.

import { h, svg } from "../dom.js";
import { count, percent, short } from "../format.js";
import { drawing, label, path } from "../plot.js";
import { note } from "../widgets.js";

const [WIDTH, FLOOR] = [260, 80];

export function histograms({ dimensions, colours, isTable }) {
  const height = isTable ? Number : Math.log1p; // a picture's background would flatten everything else
  const figure = (dimension) =>
    h("figure", {},
      h("figcaption", {}, dimension.name, h("small", {}, `rank ${dimension.rank}`)),
      drawing(`Histogram of ${dimension.name}`, [WIDTH, FLOOR + 14], shapes(dimension, colours, height)),
      note(`entropy ${short(dimension.entropy, 3)} · ${percent(dimension.outliers)} outliers · ${count(dimension.distinct, "value")}`));
  return [
    !isTable && note("Heights are logarithmic."),
    h("div", { class: "multiples wide" }, dimensions.toSorted((a, b) => a.rank - b.rank).map(figure)),
  ];
}

function shapes({ histogram, edges }, colours, heightOf) {
  const totals = histogram[0].map((_, bin) => histogram.reduce((sum, counts) => sum + counts[bin], 0));
  const [width, tallest] = [WIDTH / totals.length, heightOf(Math.max(...totals))];
  const stack = (total, bin) => {
    let y = FLOOR;
    return histogram.map((counts, cluster) => {
      if (!counts[bin]) return null;
      const height = ((FLOOR - 2) * heightOf(total) * counts[bin]) / (tallest * total);
      y -= height;
      return svg("rect", { class: "bin", x: (bin + 0.08) * width, y, width: 0.84 * width, height, fill: colours[cluster] });
    });
  };
  return [
    totals.map(stack),
    path([[0, FLOOR], [WIDTH, FLOOR]], { class: "rule" }),
    label(short(edges[0], 3), 0, FLOOR + 12, "start"),
    label(short(edges.at(-1), 3), WIDTH, FLOOR + 12, "end"),
  ];
}
