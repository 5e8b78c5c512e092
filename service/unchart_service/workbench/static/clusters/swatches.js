// Each cluster's colour and share and, for a picture, its pixels.

import { h } from "../dom.js";
import { percent } from "../format.js";
import { pixelsOf } from "../picture.js";
import { note, swatch } from "../widgets.js";
import { clusterName, NOISE } from "./members.js";

const SHOWN = 24;
const LONGEST_SIDE = 1200;
const TILE_SIDE = 300;
const UNKNOWN = -2;
const PALE = 3 * 205; // a cluster whose levels sum to more is shown on a dark ground

export function swatches(clusters, picture, choose) {
  const { colours, sizes, centers, isTable } = clusters;
  const total = sizes.reduce((a, b) => a + b, sizes[NOISE]);
  const pixels = picture && pixelsOf(picture, LONGEST_SIDE);
  const labels = picture && labelsOf(pixels, clusters);
  const shown = [...[...colours.keys()].slice(0, SHOWN), ...(sizes[NOISE] ? [NOISE] : [])];
  const tile = (index) =>
    h("button", { class: "tile", "data-cluster": index, onclick: () => choose(index) },
      picture && mask(pixels, labels, index, centers[index]?.reduce((a, b) => a + b) > PALE),
      h("span", { class: "row" }, swatch(colours[index]), isTable || index === NOISE ? clusterName(index) : colours[index], h("small", {}, percent(sizes[index] / total))));
  return [
    h("div", { class: "tiles" }, shown.map(tile)),
    colours.length > SHOWN && note(`The largest ${SHOWN} are shown. The tree has them all.`),
  ];
}

function mask({ data, width, height }, labels, cluster, pale) {
  const kept = new Uint32Array(data.buffer).map((pixel, at) => (labels[at] === cluster ? pixel : 0));
  const whole = new OffscreenCanvas(width, height);
  whole.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(kept.buffer), width, height), 0, 0);
  const [across, down] = [width, height].map((side) => Math.ceil((side * TILE_SIDE) / Math.max(width, height)));
  const canvas = h("canvas", { width: across, height: down, class: pale ? "dark" : null });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(whole, 0, 0, across, down);
  if (!pale) context.drawImage(canvas, 0, 0); // shrinking fades thin lines, and a second coat brings them back
  return canvas;
}

/** A pixel joins the cluster of its nearest sampled colour, which also holds for clusters that are not round. */
function labelsOf({ data, width, height }, { sample, dimensions }) {
  const known = new Int16Array(2 ** 15).fill(UNKNOWN);
  const weights = dimensions.map(({ weight }) => weight);
  return new Int16Array(width * height).map((_, pixel) => {
    const at = 4 * pixel;
    const cell = ((data[at] >> 3) << 10) | ((data[at + 1] >> 3) << 5) | (data[at + 2] >> 3);
    if (known[cell] === UNKNOWN) known[cell] = sample.labels[nearest(data.subarray(at, at + 3), sample.vectors, weights)];
    return known[cell];
  });
}

function nearest([red, green, blue], colours, [a, b, c]) {
  let [best, least] = [0, Infinity];
  colours.forEach((colour, index) => {
    const distance = (a * (red - colour[0])) ** 2 + (b * (green - colour[1])) ** 2 + (c * (blue - colour[2])) ** 2;
    if (distance < least) [best, least] = [index, distance];
  });
  return best;
}
