// Downloads of a run, and the curl line that repeats it.

import { exportOf } from "../api.js";
import { curlBox } from "../curl.js";
import { h } from "../dom.js";
import { button, card, row } from "../widgets.js";

const FORMATS = [
  { format: "csv", text: "CSV", suffix: ".csv" },
  { format: "table", text: "Table", suffix: ".table.csv" },
  { format: "json", text: "JSON", suffix: ".json" },
  { format: "overlay", text: "Overlay", suffix: ".overlay.png", onePage: true },
  { format: "wpd", text: "WebPlotDigitizer", suffix: ".tar", onePage: true },
];
const KEEP_MS = 60_000; // the browser reads a download's blob after the click

export function exportsCard({ request, job, index }, onError) {
  const stem = request.file.name.replace(/\.[^.]*$/, "");
  const download = ({ format, suffix, onePage }) =>
    exportOf(job, format, onePage && job.result.pages ? index : undefined).then((blob) => save(blob, stem + suffix), onError);
  return card("Export", row(FORMATS.map((each) => button(`↓ ${each.text}`, () => download(each)))), curlBox(request));
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
