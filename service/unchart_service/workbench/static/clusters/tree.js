// The minimum spanning tree of the centres, in the layout that the server gives.

import { svg } from "../dom.js";
import { short } from "../format.js";
import { drawing, extent, label, path, pressable, scale } from "../plot.js";

const SIZE = [420, 260];
const MARGIN = 34;
const LABELLED_EDGE = 42; // a shorter one has no room for its distance

export function tree({ tree: { edges, positions }, sizes, colours }, choose) {
  const scales = SIZE.map((side, axis) => scale(extent(positions.map((spot) => spot[axis])), [MARGIN, side - MARGIN]));
  const spots = positions.map((spot) => spot.map((value, axis) => scales[axis](value)));
  const edge = ({ source, target, distance }) => {
    const [[x0, y0], [x1, y1]] = [spots[source], spots[target]];
    const text = Math.hypot(x1 - x0, y1 - y0) > LABELLED_EDGE && label(short(distance, 3), (x0 + x1) / 2, (y0 + y1) / 2 + 3);
    return [path([[x0, y0], [x1, y1]], { class: "edge" }), text];
  };
  const node = ([cx, cy], index) => {
    const press = pressable(`Cluster ${index} in the tree`, () => choose(index));
    const r = 7 + 13 * Math.sqrt(sizes[index] / sizes[0]);
    return svg("circle", { class: "node", cx, cy, r, fill: colours[index], "data-cluster": index, ...press },
      svg("title", {}, `Cluster ${index}: ${sizes[index]}`));
  };
  return drawing("Spanning tree", SIZE, edges.map(edge), spots.map(node));
}
