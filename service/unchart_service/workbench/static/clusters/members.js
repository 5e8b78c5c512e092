// Tables of the sampled members.

import { h } from "../dom.js";
import { count, hex, short } from "../format.js";
import { button, row, swatch, table } from "../widgets.js";

const MAX_CELLS = 3000;

/** The members of one cluster, heaviest first. */
export function members(clusters, cluster, readColour) {
  const { sample, sizes, colours, isTable } = clusters;
  const inside = [...sample.labels.keys()].filter((index) => sample.labels[index] === cluster);
  inside.sort((a, b) => sample.weights[b] - sample.weights[a]);
  const title = `Cluster ${cluster}: ${count(sizes[cluster], isTable ? "row" : "pixel")}`;
  // The centre is pulled towards the background by soft edges, and the commonest member is not.
  const read = readColour && button("Read this colour", () => readColour(hex(sample.vectors[inside[0]])));
  return [row(swatch(colours[cluster]), h("strong", {}, title), read), memberTable(clusters, inside)];
}

export function memberTable({ sample, dimensions, colours, isTable }, indices) {
  const cells = (index) => {
    const vector = sample.vectors[index];
    const name = isTable ? [swatch(colours[sample.labels[index]]), sample.rows[index] + 1] : [swatch(hex(vector)), hex(vector)];
    return [name, ...vector.map((value) => (isTable ? short(value) : Math.round(value))), ...(isTable ? [] : [sample.weights[index]])];
  };
  const heads = [isTable ? "row" : "colour", ...dimensions.map(({ name }) => name), ...(isTable ? [] : ["pixels"])];
  return table(heads, indices.slice(0, MAX_CELLS / heads.length).map(cells));
}
