// The charts of a batch or a file, least confident first.

import { call, getAll, isLive } from "../api.js";
import { levelOf } from "../data/summary.js";
import { h } from "../dom.js";
import { count, twoDigits } from "../format.js";
import { nameOf } from "../picture.js";
import { linkTo } from "../route.js";
import { note, paged } from "../widgets.js";

export const QUEUE_PAGE = 100;
const NO_CHART = 2; // in place of a confidence: such files come last
const WAIT = { Prefer: "wait=2" };

export class Queue {
  /** `{job, chart, confidence, reviewed}`. A file with no chart has one entry, without `chart`. */
  entries = [];
  unread = 0; // files of the batch that are queued or running
  #jobs = new Map();
  #read = new Set(); // the jobs whose charts this tab knows better than a list does

  /** Lists the batch, again and again until it has ended. */
  async follow(id, signal, onChange) {
    const progress = async () => JSON.stringify((await (await call(`batches/${id}`, { headers: WAIT, signal })).json()).counts);
    for (let counts = null; ; ) {
      const jobs = await getAll("jobs", "jobs", { batch: id }, signal);
      for (const job of jobs) if (!this.#read.has(job.id)) this.#jobs.set(job.id, job);
      this.unread = jobs.filter(isLive).length;
      this.#order();
      onChange();
      if (!this.unread) return;
      for (const listed = counts; counts === listed; ) counts = await progress();
    }
  }

  note({ job: { id, filename, index, status }, charts }) {
    this.#read.add(id);
    this.#jobs.set(id, { id, filename, index, status, charts: charts.map(({ confidence, reviewed }) => ({ confidence, reviewed })) });
    this.#order();
  }

  /** The index of a chart's entry. A page with no chart stands for its file's first. */
  find(job, chart) {
    return this.entries.findIndex((entry) => entry.job.id === job && (chart === undefined || entry.chart === chart));
  }

  /** The first chart after an index that waits for review, going round at the end. */
  waitingAfter(at) {
    return [...this.entries.slice(at + 1), ...this.entries.slice(0, Math.max(at, 0))].find(isWaiting);
  }

  #order() {
    const entriesOf = (job) => (job.charts?.length ? job.charts.map((facts, chart) => ({ ...facts, job, chart })) : [{ job, confidence: NO_CHART }]);
    this.entries = [...this.#jobs.values()].filter((job) => !isLive(job)).flatMap(entriesOf);
    this.entries.sort((a, b) => a.confidence - b.confidence || a.job.index - b.job.index);
  }
}

export function placeOf({ job, chart }) {
  return { job: job.id, chart };
}

export function queueCard({ entries, unread }, current, page, turn) {
  const charts = entries.filter(({ chart }) => chart !== undefined);
  const done = charts.length - charts.filter(isWaiting).length;
  const [shown, pager] = paged(entries, QUEUE_PAGE, page, turn);
  return h("section", { class: "card queue", "aria-label": "Charts" },
    h("h2", {}, "Least confident first"),
    h("div", { class: "good", role: "status" },
      note(`${done.toLocaleString("en")} of ${count(charts.length, "chart")} reviewed`),
      h("div", { class: "meter" }, h("span", { style: { width: `${(100 * done) / (charts.length || 1)}%` } }))),
    unread > 0 && h("p", { class: "pending" }, `${count(unread, "file")} still being read…`),
    h("ol", { class: "links" }, shown.map((entry) => item(entry, entry === entries[current]))),
    pager);
}

function isWaiting({ chart, reviewed }) {
  return chart !== undefined && !reviewed;
}

function item(entry, isCurrent) {
  const { job, chart, confidence, reviewed } = entry;
  const [level, text] =
    chart === undefined ? ["none", job.status === "succeeded" ? "discarded" : job.status]
    : reviewed ? ["good", "✓"]
    : [levelOf(confidence), twoDigits(confidence)];
  return h("li", {}, h("a", { href: linkTo(placeOf(entry)), title: nameOf(job), "aria-current": isCurrent && "true" },
    h("span", {}, nameOf(job)),
    job.charts?.length > 1 && h("small", {}, `chart ${chart}`),
    h("b", { class: `badge ${level}` }, text)));
}
