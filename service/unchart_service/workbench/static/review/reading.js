// One job's charts as they stand on screen. Each change is saved to the job, and waits in the tab's storage until it is.

import { call, endedJob } from "../api.js";

const CHANGED_ELSEWHERE = 412;
const KEPT = 200;
const opened = new Map(); // the oldest first

export class Reading {
  /** Called whenever a reading's charts, or the state of its saving, change. */
  static onChange = () => {};

  job;
  charts = []; // replaced on each change, never changed in place
  problem = null; // why the last save failed
  version = 0; // goes up when the charts were changed elsewhere
  #etag;
  #saved = this.charts;
  #saving = null;
  #stored = false;

  static async open(id, signal) {
    const reading = opened.get(id) ?? new Reading();
    const known = reading.charts;
    if (!reading.isUnsaved) {
      const answer = await endedJob(id, signal);
      if (reading.charts === known) reading.#start(answer);
    }
    opened.delete(id);
    opened.set(id, reading);
    for (const [old, each] of [...opened].slice(0, -KEPT)) if (!each.isUnsaved) opened.delete(old);
    return reading;
  }

  static unsaved() {
    return [...opened.values()].filter((reading) => reading.isUnsaved);
  }

  /** Whether leaving the page could lose a change. */
  static anyAtRisk() {
    return Reading.unsaved().some((reading) => reading.problem || !reading.#stored);
  }

  /** Resolves once the server holds what is on screen. */
  static async allSaved() {
    await Promise.all(Reading.unsaved().map((reading) => reading.save()));
    const [failed] = Reading.unsaved();
    if (failed) throw failed.problem;
  }

  /** Whether `open` still gives this one. */
  get isKept() {
    return opened.get(this.job.id) === this;
  }

  get isUnsaved() {
    return this.charts !== this.#saved;
  }

  get isInConflict() {
    return this.problem?.status === CHANGED_ELSEWHERE;
  }

  replace(charts) {
    this.charts = [...charts];
    this.save();
  }

  /** One request at a time, each with all the changes so far. */
  save() {
    this.problem = null;
    if (this.isUnsaved) this.#saving ??= this.#send();
    this.#changed();
    return this.#saving;
  }

  /** Ends a conflict, with this tab's charts or with the server's. */
  async settle(keepMine) {
    const mine = this.charts;
    this.#take(await endedJob(this.job.id), []);
    this.version += 1;
    this.problem = null;
    if (keepMine) this.replace(mine);
    else this.#changed();
  }

  async #send() {
    try {
      while (this.isUnsaved) {
        const sent = this.charts;
        const body = JSON.stringify({ charts: sent }, (key, value) => (key === "typed" ? undefined : value));
        const headers = { "Content-Type": "application/json", "If-Match": this.#etag };
        const response = await call(`jobs/${this.job.id}/charts`, { method: "PUT", headers, body });
        const job = await response.json();
        const latest = this.charts;
        this.#take({ job, etag: response.headers.get("ETag") }, typedTicks(sent));
        if (latest !== sent) this.charts = latest;
        this.#store();
      }
    } catch (error) {
      this.problem = error;
    }
    this.#saving = null;
    this.#changed();
  }

  #start(answer) {
    const { typed = [], charts, etag, sending } = JSON.parse(sessionStorage.getItem(`job ${answer.job.id}`)) ?? {};
    if (answer.etag !== this.#etag) this.version += 1;
    this.#take(answer, typed);
    if (!charts) return Reading.onChange(this);
    if (!sending) this.#etag = etag; // a request that a reload cut off may have changed the tag
    this.replace(charts);
  }

  #take({ job, etag }, typed) {
    [this.job, this.#etag] = [job, etag];
    this.charts = this.#saved = job.result?.charts ?? [];
    for (const [index, name, pixel] of typed) {
      const tick = this.charts[index]?.axes[name]?.ticks.find((each) => each.pixel === pixel);
      if (tick) tick.typed = true;
    }
  }

  #changed() {
    this.#store();
    Reading.onChange(this);
  }

  #store() {
    const [key, typed] = [`job ${this.job.id}`, typedTicks(this.charts)];
    const waiting = this.isUnsaved && { charts: this.charts, etag: this.#etag, sending: !this.problem };
    sessionStorage.removeItem(key);
    try {
      if (waiting || typed.length) sessionStorage.setItem(key, JSON.stringify({ typed, ...waiting }));
      this.#stored = true;
    } catch {
      this.#stored = false; // the storage is full, so the browser will ask before the page is left
    }
  }
}

/** The result has no field for these marks, so they stay in the tab. */
function typedTicks(charts) {
  return charts.flatMap(({ axes }, index) =>
    Object.entries(axes).flatMap(([name, axis]) => (axis?.ticks ?? []).filter(({ typed }) => typed).map(({ pixel }) => [index, name, pixel])));
}
