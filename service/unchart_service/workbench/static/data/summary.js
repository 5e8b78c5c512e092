// A chart's confidence, trends, series and warnings.

import { h } from "../dom.js";
import { count } from "../format.js";
import { card, note, swatch } from "../widgets.js";

const ACCEPTED = 0.9;
const ARROWS = { increasing: "↗", decreasing: "↘", neither: "→" };

export function seriesName(series, index) {
  return series.name ?? `Series ${index + 1}`;
}

export function summaryCard(chart, pages, onHover) {
  const kind = [chart.stacked && "stacked", chart.orientation === "horizontal" && "horizontal", chart.kind, "chart"];
  const failures = pages.filter((page) => page.error && page.error.code !== "no_chart_found");
  const warnings = [
    ...chart.warnings,
    ...failures.map(({ page, error }) => ({ code: error.code, message: `Page ${page}: ${error.detail}` })),
  ];
  return card("Reading",
    h("h3", {}, chart.title ?? "Untitled"),
    note([kind.filter(Boolean).join(" "), ...chart.texts.map(({ text }) => text)].join(" · ")),
    confidence(chart.confidence),
    chart.trend.label && h("p", { class: "chart-trend" }, trend(chart.trend), " ", chart.trend.summary),
    h("ul", { class: "series-list" }, chart.series.map((series, index) => seriesItem(series, index, onHover))),
    warnings.map(({ code, message }) => h("p", { class: "warning" }, h("code", {}, code), message)));
}

function confidence(value) {
  const [level, advice] = value >= ACCEPTED ? ["good", "Accept"] : value >= 0.5 ? ["fair", "Review"] : ["poor", "Doubtful"];
  return h("div", { class: `confidence ${level}` },
    h("span", {}, "Confidence"),
    h("span", { class: "meter" }, h("span", { style: { width: `${100 * value}%` } })),
    h("strong", {}, twoDigits(value)),
    h("span", { class: "badge" }, advice));
}

/** Rounds down, so that 0.899 does not read as 0.90. */
function twoDigits(share) {
  return (Math.floor(100 * share + 1e-9) / 100).toFixed(2);
}

function trend({ label, summary }) {
  return label && h("span", { class: "badge", title: summary }, `${ARROWS[label]} ${label}`);
}

function seriesItem(series, index, onHover) {
  const traits = [series.kind, series.dash, series.marker, series.fill, series.role, series.axis];
  const notable = traits.filter((trait) => trait && !["solid", "data", "y"].includes(trait));
  const facts = [...notable, count(series.points.length, "point"), `confidence ${twoDigits(series.confidence)}`];
  return h("li", { onpointerenter: () => onHover(index), onpointerleave: () => onHover(null) },
    swatch(series.color),
    h("div", {}, h("strong", {}, seriesName(series, index)), note(facts.join(" · "))),
    trend(series.trend));
}
