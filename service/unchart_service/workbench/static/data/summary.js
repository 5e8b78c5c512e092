// What a chart is, how far it can be trusted, and its warnings.

import { h } from "../dom.js";
import { plain, twoDigits } from "../format.js";
import { card, field, note, row, textInput } from "../widgets.js";

export const TRUSTED = 0.9;
const ADVICE = { good: "Likely right", fair: "Check", poor: "Doubtful" };
const ARROWS = { increasing: "↗", decreasing: "↘", neither: "→" };

export function levelOf(confidence) {
  return confidence >= TRUSTED ? "good" : confidence >= 0.5 ? "fair" : "poor";
}

export function trendBadge({ label, summary }) {
  return label && h("span", { class: "badge", title: summary }, `${ARROWS[label]} ${label}`);
}

export function summaryCard(editor) {
  const { chart, subject: { reading, index } } = editor;
  const failures = (reading.job.result?.pages ?? []).filter(({ error }) => error && error.code !== "no_chart_found");
  const warn = (message) => h("p", { class: "warning" }, plain(message));
  const pages = failures.map(({ page, error }) => warn(`Page ${page}: ${error.detail}`));
  if (!chart) return card("Reading", note("There is no chart on this page. If one was missed, press Add a chart and draw a box round it."), pages);
  const text = (label, key, attributes) => textInput(label, chart[key], (typed) => editor.edit((each) => (each[key] = typed || null)), attributes);
  const kind = [chart.stacked && "stacked", chart.orientation === "horizontal" && "horizontal", chart.kind, "chart"].filter(Boolean).join(" ");
  const facts = [`Chart ${index}`, reading.job.result?.pages && `page ${chart.page}`, kind, chart.read_from === "vector" && "read from the file's paths"];
  const texts = chart.texts.map((each) => each.text).filter((each) => each !== chart.caption && each !== chart.panel);
  return card("Reading",
    text("Title", "title", { class: "title", placeholder: "Untitled" }),
    note([...facts, ...texts].filter(Boolean).join(" · ")),
    Boolean(chart.figure || chart.panel) && row(field("Figure", text("Figure", "figure")), field("Panel", text("Panel", "panel"))),
    chart.caption && h("p", { class: "caption" }, chart.caption),
    confidence(chart),
    chart.trend.label && h("p", { class: "chart-trend" }, trendBadge(chart.trend), " ", chart.trend.summary),
    chart.series.length === 1 && !chart.series[0].points.length && chart.axes.y.scale === "relative" && warn("Nothing could be read here. Set the axes, then add the points."),
    chart.warnings.map(({ message }) => warn(message)),
    pages);
}

function confidence({ confidence: value, reviewed }) {
  return h("div", { class: `confidence ${levelOf(value)}` },
    h("span", {}, "Confidence"),
    h("span", { class: "meter" }, h("span", { style: { width: `${100 * value}%` } })),
    h("strong", {}, twoDigits(value)),
    h("span", { class: reviewed ? "badge good" : "badge" }, reviewed ? "✓ Reviewed" : ADVICE[levelOf(value)]));
}
