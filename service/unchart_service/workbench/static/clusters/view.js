// The Clusters view: each change of a setting is a run, and any two runs can be compared.
// A run is a job, which the URL names. The tab remembers the others.

import { Activity } from "../activity.js";
import { endedJob, failureOf, getBlob, submit } from "../api.js";
import { curlBox } from "../curl.js";
import { h, show, update } from "../dom.js";
import { stem } from "../format.js";
import { fileOf, fileShowing, nameOf } from "../picture.js";
import { go } from "../route.js";
import { button, card, download, field, row, select } from "../widgets.js";
import { controls } from "./controls.js";
import { report } from "./report.js";

const KEPT_RUNS = 12;
const DRAWING_WIDTH = 880;

export class ClustersView {
  #review;
  #place;
  #source = {}; // {key, job, page, isTable, runs}, and `file` once it is fetched
  #settings = {};
  #shown = []; // the run that is compared with, if any, then the current one
  #activity = new Activity();
  #sidebar = h("aside", { class: "stack" });
  #reports = h("div", { class: "reports" });

  /** `review` is the Data view, which reads a chart again with what is found here. */
  constructor(review) {
    this.#review = review;
    this.element = h("div", { class: "view" }, this.#activity.element,
      h("div", { class: "columns" }, this.#reports, this.#sidebar));
  }

  open(place, { reading: { job }, index, page }) {
    const key = `runs ${job.id} ${page?.number}`;
    if (key !== this.#source.key) {
      this.#source = { key, job, page, isTable: job.kind === "clusters", runs: JSON.parse(sessionStorage.getItem(key)) ?? [] };
      [this.#settings, this.#shown] = [{}, []];
      show(this.#reports);
    }
    [this.#place, this.#source.hasChart] = [place, index !== undefined];
    const current = place.run ?? (this.#source.isTable ? job.id : this.#source.runs.at(-1)?.id);
    if (!current) return this.#change({}, { replace: true });
    const ids = [...new Set([place.compare, current].filter(Boolean))];
    this.#activity.run((signal) => Promise.all(ids.map((id) => this.#load(id, signal))), (runs) => this.#draw(runs));
    this.#drawSidebar();
  }

  close() {
    this.#activity.stop();
  }

  #change(changes, how) {
    this.#settings = JSON.parse(JSON.stringify({ ...this.#settings, ...changes }));
    const source = this.#source;
    const send = async (signal) => {
      source.file ??= await (source.isTable ? fileOf(source.job, signal) : fileShowing(source.job, source.page, signal));
      return submit(this.#request(source.file), signal);
    };
    this.#activity.run(send, ({ id }) => go({ ...this.#place, view: "clusters", run: id }, how));
    this.#drawSidebar();
  }

  #request(file) {
    const { decimal, header, ...cluster } = this.#settings;
    return { path: "clusters", file, part: this.#source.isTable ? "vectors" : "image", options: { cluster, decimal, header } };
  }

  async #load(id, signal) {
    const loaded = this.#shown.find((run) => run.id === id);
    if (loaded) return loaded;
    const { job } = await endedJob(id, signal);
    if (failureOf(job)) throw failureOf(job);
    const { options: { cluster, ...others }, result } = job;
    const { key, runs } = this.#source;
    if (!runs.some((run) => run.id === id)) {
      const number = (runs.at(-1)?.number ?? 0) + 1;
      runs.push({ id, number, name: `Run ${number}: ${result.method}, k = ${result.k}${cluster?.weights ? ", weighted" : ""}` });
      sessionStorage.setItem(key, JSON.stringify(runs.slice(-KEPT_RUNS)));
    }
    const given = Object.entries({ ...cluster, ...others }).filter(([, value]) => (value ?? "auto") !== "auto");
    return { ...runs.find((run) => run.id === id), settings: Object.fromEntries(given), result };
  }

  #draw(runs) {
    [this.#shown, this.#settings] = [runs, runs.at(-1).settings];
    const { isTable, hasChart, page } = this.#source;
    const readColour = hasChart && ((colour) => this.#review.readAgainAt(this.#place, { colors: [colour] }));
    const actions = { setK: (k) => this.#change({ k }), readColour };
    this.#reports.classList.toggle("two", runs.length === 2);
    show(this.#reports, runs.map((run) => report(run, { isTable, picture: page?.picture }, DRAWING_WIDTH / runs.length, actions)));
    this.#drawSidebar();
  }

  #drawSidebar() {
    const current = this.#shown.at(-1);
    update(this.#sidebar,
      controls(this.#settings, current?.result, this.#source.isTable, (changes) => this.#change(changes)),
      current && this.#runsCard(current));
  }

  /** Extraction leaves the background out and splits strokes from fills, so this k would not be its k. */
  #runsCard(current) {
    const { job, page, runs, hasChart } = this.#source;
    const listed = runs.filter((run, at) => at >= runs.length - KEPT_RUNS || this.#shown.some(({ id }) => id === run.id));
    const choices = listed.map(({ id, name }) => [id, name]);
    const { k, ...cluster } = current.settings;
    const labels = (signal) => getBlob(`jobs/${current.id}/result?format=csv`, signal);
    const save = () => this.#activity.run(labels, (blob) => download(blob, `${stem(nameOf(job))}.labels.csv`));
    return card("Runs",
      field("Show", select(choices, current.id, (run) => go({ ...this.#place, run }))),
      field("Compare with", select([[undefined, "nothing"], ...choices], this.#place.compare, (compare) => go({ ...this.#place, run: current.id, compare }))),
      row(button("↓ Labels", save), hasChart && button("Extract with this method and weights", () => this.#review.readAgainAt(this.#place, { cluster }))),
      curlBox(this.#request(page?.number > 1 ? page.file : { name: nameOf(job).split("/").at(-1) })));
  }
}
