// The Clusters view: each change of a setting is a run, and any two runs can be compared.

import { Activity } from "../activity.js";
import { runJob } from "../api.js";
import { curlBox } from "../curl.js";
import { h, show } from "../dom.js";
import { button, card, field, keepingFocus, select } from "../widgets.js";
import { controls } from "./controls.js";
import { report, runName } from "./report.js";

const KEPT_RUNS = 12;
const DRAWING_WIDTH = 880;

export class ClustersView {
  #source;
  #extractWith;
  #settings = {};
  #runs = [];
  #current = null;
  #compared = null;
  #started = false;
  #activity = new Activity();
  #sidebar = h("aside", { class: "stack" });
  #reports = h("div", { class: "reports" });

  /** `extractWith` passes options to the Data view, and is null for a table. */
  constructor(source, extractWith) {
    [this.#source, this.#extractWith] = [source, extractWith];
    this.element = h("div", { class: "view" }, this.#activity.element,
      h("div", { class: "columns" }, this.#reports, this.#sidebar));
  }

  activate() {
    if (!this.#started) this.#change({});
    this.#started = true;
  }

  #change(changes) {
    this.#settings = JSON.parse(JSON.stringify({ ...this.#settings, ...changes }));
    const { file, isTable } = this.#source;
    const { decimal, ...cluster } = this.#settings;
    const request = { path: "clusters", file, part: isTable ? "vectors" : "image", options: { cluster, decimal } };
    this.#activity.run((signal) => runJob(request, signal), (job) => this.#add(request, job.result));
    this.#drawSidebar();
  }

  /** A table's labels can run to millions, and nothing here draws them. */
  #add(request, { labels, noise, ...result }) {
    const number = (this.#runs.at(-1)?.number ?? 0) + 1;
    const run = { number, request, settings: this.#settings, result: { ...result, rows: labels.length, noise: noise.length } };
    const recent = this.#runs.filter((each) => each === this.#compared || each.number > number - KEPT_RUNS);
    this.#runs = [...recent, run];
    this.#choose(run, this.#compared);
  }

  #choose(current, compared) {
    if (current !== this.#current) this.#settings = current.settings;
    [this.#current, this.#compared] = [current, compared];
    const actions = { setK: (k) => this.#change({ k }), readColour: this.#extractWith && ((colour) => this.#read(colour)) };
    const shown = [...new Set([compared, current].filter(Boolean))];
    this.#reports.classList.toggle("two", shown.length === 2);
    show(this.#reports, shown.map((run) => report(run, this.#source, DRAWING_WIDTH / shown.length, actions)));
    this.#drawSidebar();
  }

  #read(colour) {
    this.#extractWith((options) => ({ colors: [...new Set([...(options.colors ?? []), colour])] }));
  }

  #drawSidebar() {
    const tuning = controls(this.#settings, this.#current?.result, this.#source.isTable, (changes) => this.#change(changes));
    keepingFocus(this.#sidebar, () => show(this.#sidebar, tuning, this.#current && this.#runsCard()));
  }

  /** Extraction leaves the background out and splits strokes from fills, so this k would not be its k. */
  #runsCard() {
    const choices = this.#runs.map((run) => [run, runName(run)]);
    const { k, ...cluster } = this.#current.request.options.cluster;
    return card("Runs",
      field("Show", select(choices, this.#current, (run) => this.#choose(run, this.#compared))),
      field("Compare with", select([[null, "nothing"], ...choices], this.#compared, (run) => this.#choose(this.#current, run))),
      this.#extractWith && button("Extract with this method and weights", () => this.#extractWith(() => ({ cluster }))),
      curlBox(this.#current.request));
  }
}
