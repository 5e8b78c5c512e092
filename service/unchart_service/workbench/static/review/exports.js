// Downloads of a chart, a file or a batch, as they stand on screen.

import { getBlob } from "../api.js";
import { TRUSTED } from "../data/summary.js";
import { h } from "../dom.js";
import { stem } from "../format.js";
import { nameOf } from "../picture.js";
import { button, download, field, row, select } from "../widgets.js";
import { Reading } from "./reading.js";

const FORMATS = [
  { format: "csv", text: "CSV", suffix: ".csv", scopes: ["batch", "file", "chart"] },
  { format: "markdown", text: "Markdown", suffix: ".md", scopes: ["batch", "file", "chart"] },
  { format: "table", text: "Table", suffix: ".table.csv", scopes: ["file", "chart"] },
  { format: "json", text: "JSON", suffix: ".json", scopes: ["file", "chart"] },
  { text: "JSON lines", suffix: ".ndjson", scopes: ["batch"] },
  { format: "crop", text: "Picture", suffix: ".crop.png", scopes: ["chart"] },
  { format: "overlay", text: "Overlay", suffix: ".overlay.png", scopes: ["chart"] },
  { format: "wpd", text: "WebPlotDigitizer", suffix: ".tar", scopes: ["chart"] },
];

/** `choice` is `{scope, trustedOnly}`. `run` shows the progress of a download. */
export function exportMenu({ reading, index }, choice, change, run) {
  const scopes = [
    reading.job.batch && ["batch", "All charts of the batch"],
    reading.charts.length > (index === undefined ? 0 : 1) && ["file", "All charts of this file"],
    index !== undefined && ["chart", "This chart"],
  ].filter(Boolean);
  if (!scopes.length) return null;
  const [scope] = scopes.find(([name]) => name === choice.scope) ?? scopes[0];
  const save = (format) => run((signal) => fetchExport(reading.job, index, format, { ...choice, scope }, signal));
  const onchange = ({ target }) => change({ trustedOnly: target.checked });
  return h("details", { class: "menu" }, h("summary", {}, "Export"),
    h("section", { class: "card", "aria-label": "Export" },
      field("What to export", select(scopes, scope, (chosen) => change({ scope: chosen }))),
      scope !== "chart" && h("label", { class: "check" },
        h("input", { type: "checkbox", checked: choice.trustedOnly, onchange }), `Leave out unreviewed charts under ${TRUSTED}`),
      row(FORMATS.filter((each) => each.scopes.includes(scope)).map((each) => button(`↓ ${each.text}`, () => save(each))))));
}

async function fetchExport(job, index, { format, suffix }, { scope, trustedOnly }, signal) {
  await Reading.allSaved();
  const query = new URLSearchParams({ ...(format && { format }), ...(scope === "chart" ? { chart: index } : trustedOnly && { min_confidence: TRUSTED }) });
  const path = scope === "batch" ? `batches/${job.batch}/results` : `jobs/${job.id}/result`;
  const name = { batch: "charts", file: stem(nameOf(job)), chart: `${stem(nameOf(job))}.chart${index}` }[scope];
  download(await getBlob(`${path}?${query}`, signal), name + suffix);
}
