// Parallel coordinates of the sampled members. Dragging along an axis keeps the lines inside that range.

import { drag, h, show, svg } from "../dom.js";
import { short } from "../format.js";
import { drawing, extent, label, path, scale } from "../plot.js";
import { note } from "../widgets.js";
import { memberTable } from "./members.js";

const [TOP, BOTTOM] = [34, 224];
const MAX_AXES = 12;
const LEAST_BRUSH = 3;

export function parallel(clusters, width) {
  const { sample, colours, dimensions } = clusters;
  const axes = axesOf(clusters, width);
  const spots = sample.vectors.map((vector) => axes.map((axis) => [axis.x, axis.y(vector[axis.column])]));
  const through = (line) => (line.length > 1 ? line : [[60, line[0][1]], [width - 60, line[0][1]]]);
  const lines = spots.map((line, index) => path(through(line), { class: "member", stroke: colours[sample.labels[index]] }));
  const status = note("Drag along an axis to brush, and click it to clear.");
  const brushed = h("div", {});

  function filter() {
    const passes = (line) => axes.every(({ range }, at) => !range || (range[0] <= line[at][1] && line[at][1] <= range[1]));
    lines.forEach((line, index) => line.classList.toggle("dim", !passes(spots[index])));
    const inside = [...spots.keys()].filter((index) => passes(spots[index]));
    status.textContent = `${inside.length} of ${spots.length} sampled members`;
    return inside;
  }
  const list = () => {
    const inside = filter();
    show(brushed, axes.some(({ range }) => range) && memberTable(clusters, inside));
  };
  const canvas = drawing("Members", [width, BOTTOM + 20], lines);
  canvas.append(...axes.map((axis) => brush(canvas, axis, filter, list)));
  return [status, canvas, dimensions.length > MAX_AXES && note(`The ${MAX_AXES} best-ranked dimensions are shown.`), brushed];
}

function axesOf({ dimensions, sample }, width) {
  const columns = [...dimensions.keys()].filter((column) => dimensions[column].rank <= MAX_AXES);
  const x = scale([0, columns.length - 1], [44, width - 44]);
  return columns.map((column, at) => {
    const ends = extent(sample.vectors.map((vector) => vector[column]));
    return { column, name: dimensions[column].name, ends, x: x(at), y: scale(ends, [BOTTOM, TOP]), range: null };
  });
}

function brush(canvas, axis, onMove, onEnd) {
  const chosen = svg("rect", { class: "brush", x: axis.x - 9, width: 18, rx: 3, height: 0 });
  const follow = (then) => ([, from], [, to]) => {
    const [low, high] = extent([from, to].map((y) => Math.max(TOP - 6, Math.min(y, BOTTOM + 6))));
    axis.range = high - low < LEAST_BRUSH ? null : [low, high];
    chosen.setAttribute("y", low);
    chosen.setAttribute("height", axis.range ? high - low : 0);
    then();
  };
  const onpointerdown = (event) => drag(canvas, event, follow(onMove), follow(onEnd));
  return svg("g", {},
    path([[axis.x, TOP], [axis.x, BOTTOM]], { class: "pole" }),
    label(axis.name.length > 12 ? [`${axis.name.slice(0, 11)}…`, svg("title", {}, axis.name)] : axis.name, axis.x, 12, "middle", { class: "name" }),
    label(short(axis.ends[1], 3), axis.x, TOP - 7),
    label(short(axis.ends[0], 3), axis.x, BOTTOM + 15),
    chosen,
    svg("rect", { class: "grip", "aria-label": `Brush ${axis.name}`, x: axis.x - 16, y: TOP - 8, width: 32, height: BOTTOM - TOP + 16, onpointerdown }));
}
