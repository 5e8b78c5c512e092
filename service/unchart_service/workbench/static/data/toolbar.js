// The buttons over the picture, and the line under it.

import { seriesName } from "../chart/series.js";
import { h } from "../dom.js";
import { go } from "../route.js";
import { button, note, row, slider } from "../widgets.js";

export const ZOOM_STEP = 1.5;

export function tools(editor) {
  const { chart, state, figure } = editor;
  const tool = (name, text, key) =>
    button(text, () => editor.set({ tool: name, pick: null }), { title: key, "aria-pressed": String(state.tool === name && !state.pick), disabled: !chart?.series.length });
  return [
    row(h("div", { class: "joined" }, tool("move", "Move", "M"), tool("add", "Add points", "P")), button("Add a chart", () => editor.addChart(), { title: "B" })),
    pages(editor.subject),
    h("div", { class: "joined" },
      button("−", () => figure.zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("Fit", () => figure.fit(), { title: "0" }),
      button("+", () => figure.zoom(ZOOM_STEP), { "aria-label": "Zoom in" })),
  ];
}

export function footer(editor, fade, onFade) {
  const fader = slider("Overlay", { min: 0, max: 1, step: 0.05, value: fade, describe: (value) => `${Math.round(100 * value)}%` }, onFade);
  const { pick } = editor.state;
  return [row(note(hint(editor)), pick && button("Cancel", () => editor.set({ pick: null }), { class: "plain" })), editor.chart && fader];
}

function hint({ chart, state, point }) {
  if (state.pick) return state.pick.hint;
  if (!chart?.series.length) return "Drag to pan. Pinch, or scroll with Ctrl held, to zoom.";
  const name = seriesName(chart.series[state.series], state.series);
  if (state.tool === "add") return `Click to add a point to ${name}.`;
  return point ? `${name} at ${point.x ?? "no label"}: ${point.y}. Drag it or use the arrow keys.` : "Drag a point to move it. Click a blue tick to correct it.";
}

/** A result may list only some of a file's pages, and a failed job none. Then the server says where the file ends. */
function pages({ reading: { job, charts }, page: { number } }) {
  const listed = job.result?.pages;
  if (listed?.length === 1 && !job.options.pages) return null;
  if (!listed && !/\.(pdf|tiff?)$/i.test(job.filename)) return null;
  const last = listed && !job.options.pages ? listed.at(-1).page : null;
  const turn = (text, name, page) => {
    const chart = charts.findIndex((each) => each.page === page);
    return button(text, () => go({ job: job.id, ...(chart < 0 ? { page } : { chart }) }), { "aria-label": name, disabled: page < 1 || page > (last ?? Infinity) });
  };
  return row(turn("‹", "Previous page", number - 1), note(`Page ${number}`, last && ` of ${last}`), turn("›", "Next page", number + 1));
}
