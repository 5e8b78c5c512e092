// The Data view: the queue of charts, the bar that accepts or discards one, and its editor.

import { Activity, problemBox } from "../activity.js";
import { failureOf } from "../api.js";
import { Editor } from "../data/editor.js";
import { followingCurrent, h, update } from "../dom.js";
import { go, here } from "../route.js";
import { button, row } from "../widgets.js";
import { exportMenu } from "./exports.js";
import { History } from "./history.js";
import { keyOf, keysMenu } from "./keys.js";
import { placeOf, Queue, QUEUE_PAGE, queueCard } from "./queue.js";
import { Reading } from "./reading.js";

export class ReviewView {
  #subject = {}; // {reading, index, page}, and empty while a batch has no chart to show
  #place = {};
  #leaving = false; // the URL already names another chart, so the one on show must not be changed
  #scope = null; // the batch or job that is queued
  #queue = new Queue();
  #queuePage = null; // null follows the chart on show
  #listing = new AbortController();
  #history = new History();
  #exporting = { scope: null, trustedOnly: false };
  #toRead = null;
  #activity = new Activity();
  #editor = new Editor((charts) => this.#apply(charts));
  #slots = { bar: h("div", { class: "bar" }), notices: h("div", {}), queue: h("div", {}) };

  constructor() {
    const { bar, notices, queue } = this.#slots;
    this.element = h("div", { class: "view review" }, queue,
      h("div", {}, bar, this.#activity.element, notices, this.#editor.element));
    Reading.onChange = (reading) => {
      if ((reading.job.batch ?? reading.job.id) === this.#scope) this.#queue.note(reading);
      this.#drawSoon();
    };
    document.addEventListener("keydown", (event) => this.element.isConnected && this.#onKey(event));
    document.addEventListener("pointerdown", ({ target }) => this.#closeMenus(target));
  }

  open(place, subject) {
    const job = subject.reading?.job;
    const batch = job ? job.batch : place.batch;
    [this.#place, this.#subject, this.#leaving, this.#queuePage] = [place, subject, false, null];
    if (!job || (batch ?? job.id) !== this.#scope) this.#list(batch, job);
    if (job) this.#queue.note(subject.reading);
    this.#editor.open(subject, this.#toRead);
    this.#toRead = null;
    this.#draw();
  }

  /** The URL has changed, and `open` or `close` will follow. */
  leave() {
    this.#leaving = true;
    this.#editor.stop();
  }

  close() {
    this.#listing.abort();
    this.#scope = null;
  }

  /** Shows a chart, and reads it again with the options. */
  readAgainAt({ job, chart, page }, options) {
    this.#toRead = options;
    go({ job, chart, page });
  }

  #list(batch, job) {
    this.close();
    [this.#scope, this.#queue, this.#listing] = [batch ?? job.id, new Queue(), new AbortController()];
    const { signal } = this.#listing;
    const listed = () => {
      const first = this.#queue.waitingAfter(-1) ?? this.#queue.entries[0];
      if (here().batch && first) go(placeOf(first), { replace: true });
      else this.#drawSoon();
    };
    if (batch) this.#queue.follow(batch, signal, listed).catch((error) => signal.aborted || this.#activity.fail(error));
  }

  get #current() {
    return this.#queue.find(this.#subject.reading?.job.id, this.#subject.index);
  }

  /** Counts from the URL, so that a key pressed faster than charts load still goes on. */
  #step(by) {
    const { job, chart } = here();
    const entry = this.#queue.entries[(this.#leaving ? this.#queue.find(job, chart && Number(chart)) : this.#current) + by];
    if (entry) go(placeOf(entry));
  }

  #apply(charts) {
    if (!this.#leaving) this.#history.apply(this.#subject.reading, charts, this.#place);
  }

  #decide(keep) {
    const { reading, index } = this.#subject;
    if (this.#leaving || index === undefined) return;
    const { charts, job } = reading;
    const next = this.#queue.waitingAfter(this.#current);
    this.#apply(keep ? charts.with(index, { ...charts[index], reviewed: true }) : charts.toSpliced(index, 1));
    const movesUp = !keep && next?.job.id === job.id && next.chart > index;
    if (next) go({ job: next.job.id, chart: next.chart - Number(movesUp) });
    else if (!keep) go({ job: job.id }, { replace: true });
  }

  #onKey(event) {
    const key = keyOf(event);
    const [undo, redo] = [() => this.#history.undo(), () => this.#history.redo()];
    const actions = {
      a: () => event.repeat || this.#decide(true),
      x: () => event.repeat || this.#decide(false),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      "Ctrl+z": undo,
      "Ctrl+Shift+z": redo,
      "Ctrl+y": redo,
    };
    if (event.key === "Escape" && event.target.matches("input, select")) event.target.blur();
    if (event.key === "Escape") this.#closeMenus();
    const action = actions[key] ?? (!this.#leaving && this.#editor.actionFor(key, event));
    if (!action) return;
    event.preventDefault();
    this.#activity.attempt(action);
  }

  #closeMenus(except = null) {
    for (const menu of this.element.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
  }

  #drawSoon() {
    queueMicrotask(() => this.element.isConnected && !this.#leaving && this.#draw());
  }

  #draw() {
    const { bar, notices, queue } = this.#slots;
    const turn = (page) => {
      this.#queuePage = page;
      this.#draw();
    };
    const page = this.#queuePage ?? Math.floor(this.#current / QUEUE_PAGE);
    const isListed = !this.#subject.reading || this.#subject.reading.job.batch || this.#queue.entries.length > 1;
    followingCurrent(queue, () => update(queue, isListed && queueCard(this.#queue, this.#current, page, turn)));
    update(bar, this.#subject.reading && this.#buttons());
    update(notices, this.#notices());
    this.#editor.draw();
  }

  #buttons() {
    const { index } = this.#subject;
    const { undos, redos } = this.#history;
    const unsaved = Reading.unsaved();
    const act = (text, keys, action, disabled, more) => button(text, () => this.#activity.attempt(action), { title: keys, disabled, ...more });
    const choose = (changes) => {
      Object.assign(this.#exporting, changes);
      this.#draw();
    };
    return [
      row(
        act("‹", "Previous chart (K)", () => this.#step(-1), this.#current < 1, { "aria-label": "Previous chart" }),
        act("›", "Next chart (J)", () => this.#step(1), this.#current + 1 >= this.#queue.entries.length, { "aria-label": "Next chart" }),
        act("Accept", "A", () => this.#decide(true), index === undefined, { class: "primary" }),
        act("Discard", "X", () => this.#decide(false), index === undefined)),
      row(
        h("span", { id: "saved", class: "quiet" }, unsaved.some(({ problem }) => problem) ? "Not saved" : unsaved.length ? "Saving…" : "Saved"),
        act("Undo", "Ctrl+Z", () => this.#history.undo(), !undos.length),
        act("Redo", "Ctrl+Shift+Z", () => this.#history.redo(), !redos.length),
        keysMenu(),
        exportMenu(this.#subject, this.#exporting, choose, (work) => this.#activity.run(work))),
    ];
  }

  #notices() {
    const { reading } = this.#subject;
    const failure = reading && !reading.charts.length && failureOf(reading.job);
    const { entries } = this.#queue;
    const finished = entries.length > 1 && entries.some(({ reviewed }) => reviewed) && !this.#queue.waitingAfter(-1);
    return [
      failure && problemBox(failure),
      finished && h("p", { class: "finished" }, "Every chart that has been read is reviewed. Export puts them all in one file."),
      Reading.unsaved().filter(({ problem }) => problem).map((each) => this.#unsavedBox(each)),
    ];
  }

  #unsavedBox(reading) {
    const title = `${reading.job.filename ?? "The file"} is not saved`;
    if (!reading.isInConflict) return problemBox({ title, message: reading.problem.message }, button("Try again", () => reading.save()));
    const settle = (keepMine) => () => this.#activity.run(() => reading.settle(keepMine), () => go(here()));
    return problemBox({ title, message: "It has been changed in another tab or by someone else." },
      button("Keep my version", settle(true)), button("Load the other version", settle(false)));
  }
}
