// The Data view: one extraction, the corrections for the next one, and the exports.

import { Activity } from "../activity.js";
import { exportOf, runJob } from "../api.js";
import { h, show } from "../dom.js";
import { pictureOf } from "../source.js";
import { keepingFocus, select } from "../widgets.js";
import { correctionsCard } from "./corrections.js";
import { Draft } from "./draft.js";
import { exportsCard } from "./exports.js";
import { Figure } from "./figure.js";
import { pointsCard } from "./points.js";
import { summaryCard } from "./summary.js";

export class DataView {
  uncorrected = null; // {chart, index} as read with no options, which is how a search reads the picture
  #source;
  #started = false;
  #shown = null; // {request, job, index, picture}: the last run that succeeded
  #activity = new Activity();
  #draft = new Draft(() => this.#drawCorrections());
  #figure = new Figure(this.#draft);
  #slots = { summary: h("div", {}), points: h("div", {}), corrections: h("div", {}), exports: h("div", {}) };

  constructor(source) {
    this.#source = source;
    const { summary, points, corrections, exports } = this.#slots;
    this.element = h("div", { class: "view" }, this.#activity.element,
      h("div", { class: "columns" },
        h("div", { class: "stack" }, this.#figure.element, points, exports),
        h("aside", { class: "stack" }, summary, corrections)));
    this.#figure.draw(source.picture, null);
    this.#drawCorrections();
  }

  activate() {
    if (!this.#started) this.#run();
  }

  /** Runs again, with the options that `change(options)` returns set. */
  correct(change) {
    this.#draft.set(change(this.#draft.options));
    this.#run();
  }

  #run() {
    this.#started = true;
    const request = { path: "extract", file: this.#source.file, options: this.#draft.options };
    this.#load(async (signal) => ({ request, job: await runJob(request, signal), index: 0 }));
  }

  /** Where the browser cannot show the file, the server's overlay stands in for the picture. */
  #load(fetchRun) {
    const withPicture = async (signal) => {
      const run = await fetchRun(signal);
      const picture = this.#source.picture ?? (await pictureOf(await exportOf(run.job, "overlay", run.index, signal)));
      return { ...run, picture };
    };
    this.#activity.run(withPicture, (run) => this.#draw(run));
  }

  #draw(run) {
    if (this.#shown && !this.#source.picture) URL.revokeObjectURL(this.#shown.picture.src);
    this.#shown = run;
    const { charts, pages } = run.job.result;
    const chart = charts[run.index];
    if (!Object.keys(run.request.options).length) this.uncorrected = { chart, index: run.index };
    this.#draft.start(chart, charts.length > 1, Boolean(pages));
    this.#figure.draw(run.picture, chart, { marked: !this.#source.picture, chooser: this.#chooser() });
    show(this.#slots.summary, summaryCard(chart, pages ?? [], (index) => this.#figure.highlight(index)));
    show(this.#slots.points, pointsCard(chart, (pixel) => this.#figure.pointAt(pixel)));
    show(this.#slots.exports, exportsCard(run, (error) => this.#activity.fail(error)));
    this.#drawCorrections();
  }

  #chooser() {
    const { charts, pages } = this.#shown.job.result;
    const name = (chart, index) => `${pages ? `Page ${chart.page}, chart` : "Chart"} ${index + 1}: ${chart.title ?? chart.kind}`;
    const choose = (index) => this.#load(async () => ({ ...this.#shown, index }));
    const choices = charts.map((chart, index) => [index, name(chart, index)]);
    return charts.length > 1 && select(choices, this.#shown.index, choose, { "aria-label": "Chart" });
  }

  #drawCorrections() {
    const slot = this.#slots.corrections;
    const ran = JSON.stringify(this.#shown?.request.options ?? {});
    const actions = { run: () => this.#run(), pending: ran !== JSON.stringify(this.#draft.options) };
    keepingFocus(slot, () => show(slot, correctionsCard(this.#draft, this.#figure, actions)));
    this.#figure.drawDraft();
  }
}
