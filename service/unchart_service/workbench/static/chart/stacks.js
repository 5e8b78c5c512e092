// Marks that stand on others, whose value is their size and not their place.

import { mapOf, nearest, sideOf } from "./scale.js";

const TOUCHING = 2; // pixels

export function isStacked(chart, { kind }) {
  return chart.stacked && kind !== "line" && kind !== "scatter";
}

/**
 * Gives `{base, top, sign}` for a point of the series, which stands between those values. The base of an ordinary mark
 * is 0. The sign is -1 for a diverging bar that is drawn against the sign of its printed value.
 */
export function spanReader(chart, series) {
  const [map, side] = [mapOf(chart, series.axis), sideOf(chart, series.axis)];
  return (point) => {
    const [value, drawn] = [point.measured ?? point.y, map?.exactAt(point.pixel[side])];
    const diverges = chart.kind === "bar" && drawn * value < 0 && Math.abs(point.pixel[side] - map.pixelOf(0)) > TOUCHING;
    const sign = diverges ? -1 : 1;
    const size = sign * value;
    const top = (diverges ? null : point.top) ?? (isStacked(chart, series) && map ? drawn : size);
    const grounded = !map || top === size || Math.abs(map.pixelOf(top) - map.pixelOf(size)) < TOUCHING;
    return grounded ? { base: 0, top: size, sign } : { base: top - size, top, sign };
  };
}

/** `{point, aligned}` and the span of each other series' mark that is nearest along x. */
function stackAt(chart, series, pixel) {
  const along = sideOf(chart, "x");
  const distance = (point) => Math.abs(point.pixel[along] - pixel[along]);
  const others = isStacked(chart, series) ? chart.series.filter((each) => each !== series && each.kind === series.kind && each.axis === series.axis) : [];
  return others.flatMap((other) => {
    const point = nearest(other.points, distance);
    if (!point || (series.kind === "bar" && distance(point) > TOUCHING)) return [];
    return [{ point, aligned: distance(point) <= TOUCHING, ...spanReader(chart, other)(point) }];
  });
}

/** The top of the highest mark under the value `top`, where a new mark would stand. */
export function baseUnder(chart, series, pixel, top) {
  const under = stackAt(chart, series, pixel).map((mark) => mark.top).filter((each) => each / top > 0 && each / top < 1);
  return nearest([0, ...under], (each) => Math.abs(top - each));
}

/** The end of the whole stack, on the side of zero that the value `y` is on. */
export function stackTop(chart, series, pixel, y) {
  return nearest([0, ...stackAt(chart, series, pixel).map(({ top }) => top)], (top) => -top * y);
}

/** The marks that stand on a mark whose top is the value `top`. */
export function standingOn(chart, series, pixel, top) {
  const map = mapOf(chart, series.axis);
  const touches = ({ base }) => Math.abs(map.pixelOf(base) - map.pixelOf(top)) < TOUCHING;
  return stackAt(chart, series, pixel).filter((mark) => mark.aligned && touches(mark));
}
