// Everything about one run. Choosing a cluster in the swatches or the tree opens its members.

import { h, show } from "../dom.js";
import { count, hex } from "../format.js";
import { colourAt } from "../plot.js";
import { card, note } from "../widgets.js";
import { histograms } from "./histograms.js";
import { members } from "./members.js";
import { parallel } from "./parallel.js";
import { swatches } from "./swatches.js";
import { tree } from "./tree.js";
import { validity } from "./validity.js";

export function runName({ number, settings, result }) {
  return `Run ${number}: ${result.method}, k = ${result.k}${settings.weights ? ", weighted" : ""}`;
}

export function report(run, source, width, { setK, readColour }) {
  const { result } = run;
  const colours = result.centers.map((centre, index) => (source.isTable ? colourAt(index) : hex(centre)));
  const clusters = { ...result, colours, isTable: source.isTable };
  const opened = h("div", {});
  const choose = (index) => {
    show(opened, members(clusters, index, readColour));
    for (const part of element.querySelectorAll("[data-cluster]")) {
      part.setAttribute("aria-pressed", Number(part.dataset.cluster) === index);
    }
  };
  const element = h("article", { class: "stack", "aria-label": runName(run) },
    card(runName(run), note(facts(clusters)), swatches(clusters, source.picture, choose)),
    card("Validity", validity(clusters, setK)),
    card("Tree", note("The spanning tree of the centres, with distances. Click a cluster to list its members."),
      h("div", { class: "halves" }, tree(clusters, choose), opened)),
    card("Dimensions", histograms(clusters)),
    card("Parallel coordinates", parallel(clusters, width)));
  choose(0);
  return element;
}

function facts({ rows, noise, isTable, backend, skipped_columns: skipped }) {
  const all = [
    count(rows, isTable ? "row" : "distinct colour"),
    noise && `${noise} left out as noise`,
    skipped.length && `skipped columns: ${skipped.join(", ")}`,
    `${backend} backend`,
  ];
  return all.filter(Boolean).join(" · ");
}
