// The matches, drawn over the query: series on one pair of axes, or a thumbnail blended with the picture.

import { seriesName } from "../chart/series.js";
import { h, show } from "../dom.js";
import { percent, short } from "../format.js";
import { colourAt, drawing, extent, path, scale } from "../plot.js";
import { button, card, note, slider, swatch, table } from "../widgets.js";

const SIZE = [820, 330];
const MAX_TIES = 120;
const NO_COPY = "There is no copy of this picture in the collection.";
const COPY = 0.25; // by look, a match nearer than this is a copy

export function matchesCards({ query, matches }, picture) {
  if (!matches.length) return card("Matches", note(query ? "Nothing in the collection matches." : NO_COPY));
  const stage = h("div", { class: "stack" });
  const draw = (index) => show(stage, query ? traces(query, matches, index) : blend(picture, matches[index ?? 0]));
  const ofSeries = matches.some(({ series }) => series !== undefined);
  const cells = (match, index) => [
    button([swatch(colourAt(index)), match.label ?? match.id], () => draw(index), { class: "plain", title: match.id }),
    ...(ofSeries ? [match.series === undefined ? "" : seriesName(match, match.series)] : []),
    short(match.distance, 3),
  ];
  draw(null);
  return [card("Matches over the query", !query && verdict(matches), stage), card("Matches", table(["item", ...(ofSeries ? ["series"] : []), "distance"], matches.map(cells)))];
}

function verdict(matches) {
  const copies = matches.filter(({ distance }) => distance < COPY).map(({ label, id }) => label ?? id);
  return h("p", { class: "verdict" }, copies.length ? `This picture is a copy of ${copies.join(", ")}.` : `${NO_COPY} These are only the nearest.`);
}

function traces(query, matches, chosen) {
  const x = scale([0, query.length - 1], [6, SIZE[0] - 6]);
  const y = scale(extent([query, ...matches.map(({ values }) => values)].flat()), [SIZE[1] - 8, 8]);
  const spots = (values) => values.map((value, at) => [x(at), y(value)]);
  const trace = ({ values }, index) =>
    path(spots(values), { class: chosen === null || chosen === index ? "trace" : "trace dim", stroke: colourAt(index) });
  const { path: pairs, values } = matches[chosen] ?? {};
  const some = (pairs ?? []).filter((_, at) => at % Math.ceil(pairs.length / MAX_TIES) === 0);
  const ties = some.flatMap(([i, j]) => [null, [x(i), y(query[i])], [x(j), y(values[j])]]);
  return [
    note("The query is black, and every series is z-normalised. Click a match to see which points are paired."),
    drawing("Series", SIZE, path(ties, { class: "tie" }), path(spots(query), { class: "trace query" }), matches.map(trace)),
  ];
}

function blend(picture, match) {
  const over = h("img", { src: match.thumbnail, alt: `Match: ${match.label ?? match.id}`, style: { opacity: picture ? 0.5 : 1 } });
  const share = { min: 0, max: 1, step: 0.05, value: 0.5, describe: percent };
  return [
    h("div", { class: "blend" }, picture && h("img", { src: picture.src, alt: "The query" }), over),
    picture && slider("Match", share, (value) => (over.style.opacity = value)),
  ];
}
