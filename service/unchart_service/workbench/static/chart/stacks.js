// Marks that stand on others, whose value is their size and not their place.

import { mapOf, nearest, sideOf } from "./scale.js";

const TOUCHING = 2; // pixels

export function isStacked(chart, { kind }) {
  return chart.stacked && kind !== "line" && kind !== "scatter";
}

/** Gives the values `[base, top]` between which a point of the series stands. The base of an ordinary mark is 0. */
export function spanReader(chart, series) {
  const [map, side] = [mapOf(chart, series.axis), sideOf(chart, series.axis)];
  return (point) => {
    const size = point.measured ?? point.y;
    const top = point.top ?? (isStacked(chart, series) && map ? map.exactAt(point.pixel[side]) : size);
    const grounded = !map || top === size || Math.abs(map.pixelOf(top) - map.pixelOf(size)) < TOUCHING;
    return grounded ? [0, size] : [top - size, top];
  };
}

/** `{point, base, top, aligned}` of each other series' mark that is nearest along x. */
function stackAt(chart, series, pixel) {
  const along = sideOf(chart, "x");
  const distance = (point) => Math.abs(point.pixel[along] - pixel[along]);
  const others = isStacked(chart, series) ? chart.series.filter((each) => each !== series && each.kind === series.kind && each.axis === series.axis) : [];
  return others.flatMap((other) => {
    const point = nearest(other.points, distance);
    if (!point || (series.kind === "bar" && distance(point) > TOUCHING)) return [];
    const [base, top] = spanReader(chart, other)(point);
    return [{ point, base, top, aligned: distance(point) <= TOUCHING }];
  });
}

/** The top of the highest mark under the value `top`, where a new mark would stand. */
export function baseUnder(chart, series, pixel, top) {
  const under = stackAt(chart, series, pixel).map((mark) => mark.top).filter((each) => each / top > 0 && each / top < 1);
  return nearest([0, ...under], (each) => Math.abs(top - each));
}

/** The points that stand on a mark whose top is the value `top`. */
export function standingOn(chart, series, pixel, top) {
  const map = mapOf(chart, series.axis);
  const touches = ({ base }) => Math.abs(map.pixelOf(base) - map.pixelOf(top)) < TOUCHING;
  return stackAt(chart, series, pixel).filter((mark) => mark.aligned && touches(mark)).map(({ point }) => point);
}
