// Everything about one run. Choosing a cluster in the swatches or the tree lists its members beside the choice.

import { h, show } from "../dom.js";
import { count, hex } from "../format.js";
import { colourAt } from "../plot.js";
import { card, note } from "../widgets.js";
import { histograms } from "./histograms.js";
import { members, NOISE } from "./members.js";
import { parallel } from "./parallel.js";
import { swatches } from "./swatches.js";
import { tree } from "./tree.js";
import { validity } from "./validity.js";

const NOISE_COLOUR = "#b6bdcc";

export function report({ name, result }, { isTable, picture }, width, { setK, readColour }) {
  const clusters = withNoiseApart(result, isTable);
  const [underTiles, besideTree] = [h("div", {}), h("div", {})];
  const choose = (index) => {
    for (const slot of [underTiles, besideTree]) show(slot, members(clusters, index, readColour));
    for (const part of element.querySelectorAll("[data-cluster]")) {
      part.setAttribute("aria-pressed", Number(part.dataset.cluster) === index);
    }
  };
  const chooseTile = (index) => {
    choose(index);
    underTiles.scrollIntoView({ block: "nearest" });
  };
  const element = h("article", { class: "stack", "aria-label": name },
    card(name, note(facts(clusters)), swatches(clusters, picture, chooseTile), underTiles),
    card("Validity", validity(clusters, setK)),
    card("Tree", note("The spanning tree of the centres, with distances. Click a cluster to list its members."),
      h("div", { class: "halves" }, tree(clusters, choose), besideTree)),
    card("Dimensions", histograms(clusters)),
    card("Parallel coordinates", parallel(clusters, width)));
  choose(0);
  return element;
}

/** The result gives noise the label of the nearest cluster. Here it is a group of its own, at the index `NOISE`. */
function withNoiseApart(result, isTable) {
  const { centers, sample, noise_sizes: lost } = result;
  const noise = new Set(result.noise);
  const colours = centers.map((centre, index) => (isTable ? colourAt(index) : hex(centre)));
  const sizes = result.sizes.map((size, index) => size - (lost[index] ?? 0));
  colours[NOISE] = NOISE_COLOUR;
  sizes[NOISE] = lost.reduce((a, b) => a + b, 0);
  const labels = sample.labels.map((label, index) => (noise.has(sample.rows[index]) ? NOISE : label));
  return { ...result, isTable, colours, sizes, sample: { ...sample, labels } };
}

function facts({ labels, noise, isTable, backend, skipped_columns: columns, skipped_lines: lines }) {
  const all = [
    count(labels.length, isTable ? "row" : "distinct colour"),
    noise.length && `${noise.length} left out as noise`,
    columns.length && `not clustered: ${columns.join(", ")}`,
    lines.length && `${count(lines.length, "line")} with no data`,
    `${backend} backend`,
  ];
  return all.filter(Boolean).join(" · ");
}
