// Tables of members: a table's own rows where they were sampled, or a picture's colours.

import { h, update } from "../dom.js";
import { count, hex } from "../format.js";
import { button, note, paged, row, swatch, table } from "../widgets.js";

export const NOISE = -1; // in place of a cluster's number
const ROWS = 50;
const LEAST_CHROMA = 50;
const SAME_HUE = Math.cos(Math.PI / 7);

export function clusterName(cluster) {
  return cluster === NOISE ? "Noise" : `Cluster ${cluster}`;
}

/** The members of one cluster, heaviest first. */
export function members(clusters, cluster, readColour) {
  const { sample, sizes, colours, isTable } = clusters;
  const inside = [...sample.labels.keys()].filter((index) => sample.labels[index] === cluster);
  inside.sort((a, b) => sample.weights[b] - sample.weights[a]);
  const title = `${clusterName(cluster)}: ${count(sizes[cluster], isTable ? "row" : "pixel")}`;
  const isWhole = inside.reduce((sum, index) => sum + sample.weights[index], 0) >= sizes[cluster];
  const reader = (colour) => button([swatch(colour), " Read this colour"], () => readColour(colour), { title: colour });
  return h("section", { class: "members", "aria-label": "Members" },
    row(swatch(colours[cluster]), h("strong", {}, title), readColour && inksOf(clusters, inside).map(hex).map(reader)),
    !isWhole && note(`These are a sample of ${count(inside.length, isTable ? "row" : "colour")}. The download of the labels has them all.`),
    memberTable(clusters, inside));
}

/**
 * The strongest member of each hue, or else the strongest grey. Soft edges and JPEG's blur mix ink with the background,
 * so the commonest member is often grey, and one cluster can hold several inks.
 */
function inksOf({ sample: { vectors, weights }, centers: [background] }, indices) {
  const chroma = (levels) => Math.max(...levels) - Math.min(...levels);
  const hue = ([red, green, blue]) => Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const strength = (index) => {
    const depth = Math.hypot(...vectors[index].map((level, at) => level - background[at]));
    return Math.sqrt(weights[index]) * (depth + 4 * chroma(vectors[index])) ** 4;
  };
  const ranked = indices.toSorted((a, b) => strength(b) - strength(a)).map((index) => vectors[index]);
  const inks = [];
  for (const levels of ranked) {
    if (chroma(levels) > LEAST_CHROMA && inks.every((ink) => Math.cos(hue(ink) - hue(levels)) < SAME_HUE)) inks.push(levels);
  }
  return inks.length ? inks : ranked.slice(0, 1);
}

/** Rows count from 0, as in the download. */
export function memberTable({ sample, dimensions, colours, isTable, text_columns: texts }, indices) {
  const cells = (index) => {
    const [vector, at] = [sample.vectors[index], sample.rows[index]];
    if (!isTable) return [[swatch(hex(vector)), hex(vector)], ...vector.map(Math.round), sample.weights[index]];
    return [[swatch(colours[sample.labels[index]]), at], ...texts.map(({ values }) => values[at]), ...vector];
  };
  const names = (columns) => columns.map(({ name }) => name);
  const heads = isTable ? ["row", ...names(texts), ...names(dimensions)] : ["colour", ...names(dimensions), "pixels"];
  const element = h("div", { class: "lines" });
  const turn = (page) => {
    const [shown, pager] = paged(indices, ROWS, page, turn);
    update(element, table(heads, shown.map(cells)), pager);
  };
  turn(0);
  return element;
}
