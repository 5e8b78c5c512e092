// One chart under correction: its picture, table and forms, and what is chosen in them.

import { Activity } from "../activity.js";
import { correctTick } from "../chart/axes.js";
import { addPointAt, movePoint, removePoint } from "../chart/points.js";
import { followingCurrent, h, update } from "../dom.js";
import { go, here } from "../route.js";
import { axesCard } from "./axes.js";
import { Figure } from "./figure.js";
import { optionsCard } from "./options.js";
import { firstReading, readAgain, readBox } from "./rereading.js";
import { seriesCard } from "./series.js";
import { summaryCard } from "./summary.js";
import { tableCard } from "./table.js";
import { ZOOM_STEP } from "./toolbar.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Editor {
  subject = {}; // {reading, index, page}
  /** What is chosen, and what the forms hold that is not applied yet. It belongs to one chart. */
  state = {};
  figure = new Figure(this);
  #replace;
  #activity = new Activity();
  #slots = { table: h("div", {}), side: h("aside", { class: "stack" }) };

  /** `replace` takes the file's new charts. */
  constructor(replace) {
    this.#replace = replace;
    this.element = h("div", { class: "view" }, this.#activity.element,
      h("div", { class: "columns" }, h("div", { class: "stack" }, this.figure.element, this.#slots.table), this.#slots.side));
  }

  get chart() {
    return this.subject.reading?.charts[this.subject.index];
  }

  get point() {
    return this.chart?.series[this.state.series]?.points[this.state.point];
  }

  /** With `options`, the chart is read again at once. */
  open(subject, options) {
    const { reading, index, page } = subject;
    const isSame = reading === this.subject.reading && index === this.subject.index && page === this.subject.page && reading?.charts.length === this.state.charts;
    this.subject = subject;
    if (!isSame) {
      this.state = { charts: reading?.charts.length, series: 0, point: null, tool: "move", pick: null, rows: null, axis: null, options: {} };
      this.figure.open();
    }
    if (options) this.readAgain(options);
  }

  /** Abandons a reading that is under way. */
  stop() {
    this.#activity.stop();
  }

  set(changes) {
    Object.assign(this.state, changes);
    queueMicrotask(() => this.draw());
  }

  draw() {
    const { page } = this.subject;
    this.element.hidden = !page;
    if (!page) return;
    this.state.series = Math.max(0, Math.min(this.state.series, (this.chart?.series.length ?? 0) - 1));
    this.figure.draw();
    followingCurrent(this.#slots.table, () => update(this.#slots.table, this.chart && tableCard(this)));
    update(this.#slots.side, summaryCard(this), this.chart && [seriesCard(this), axesCard(this)], optionsCard(this));
  }

  /** Shows the refusal that `action` may throw. Returns whether there was none. */
  attempt(action) {
    this.#activity.stop();
    this.set({});
    return this.#activity.attempt(action);
  }

  /** `change` alters a copy of the chart. It also gets the chosen series. */
  edit(change) {
    const { reading, index } = this.subject;
    return this.attempt(() => {
      const chart = structuredClone(this.chart);
      change(chart, chart.series[this.state.series]);
      this.#replace(reading.charts.with(index, { ...chart, reviewed: true }));
    });
  }

  choose(series, point) {
    this.set({ series, point, rows: null });
  }

  /** The next click, or with `box` the next drag, in the picture goes to `take`. */
  pick(hint, take, { box = false } = {}) {
    this.set({ pick: { hint, take, box } });
    this.figure.focus();
  }

  movePoint(pixel, reach) {
    this.edit((chart, series) => movePoint(chart, series, series.points[this.state.point], pixel, reach));
  }

  addPoint(pixel, reach) {
    this.edit((chart, series) => this.choose(this.state.series, addPointAt(chart, series, pixel, reach)));
  }

  removePoint() {
    this.edit((_, series) => {
      removePoint(series, this.state.point);
      this.choose(this.state.series, Math.min(this.state.point, series.points.length - 1));
    });
  }

  correctTick(name, at, text) {
    return this.edit((chart) => correctTick(chart, name, at, text));
  }

  readAgain(options) {
    if (!this.chart) return;
    const { reading, index } = this.subject;
    this.set({ options });
    this.#activity.run((signal) => readAgain(this.subject, options, signal), (chart) => this.#replace(reading.charts.with(index, chart)));
  }

  addChart() {
    const { reading, page } = this.subject;
    const add = (chart) => this.#show([...reading.charts, chart], reading.charts.length);
    const read = (box) => this.#activity.run((signal) => readBox(page, box, signal), add);
    this.figure.widen();
    this.pick("Drag a box round the chart, with its labels and legend.", read, { box: true });
  }

  restore() {
    this.#activity.run((signal) => firstReading(this.subject.reading.job, signal), (charts) => this.#show(charts, this.subject.index ?? 0));
  }

  /** What a key does here, if anything. Arrows scroll the page unless a point or the picture is chosen. */
  actionFor(key, { shiftKey, target }) {
    if (!this.subject.page) return null;
    const { series, point, pick } = this.state;
    const [all, points] = [this.chart?.series ?? [], this.chart?.series[series]?.points ?? []];
    const inFigure = this.figure.hasFocus(target);
    if (ARROWS[key]) {
      const shift = ARROWS[key].map((step) => step * (shiftKey ? 10 : 1));
      if (this.point) return () => this.movePoint(this.point.pixel.map((value, side) => value + shift[side]), 0);
      return inFigure && (() => this.figure.pan(shift));
    }
    const neighbour = (step) => points.length && (() => this.choose(series, this.point ? (point + step + points.length) % points.length : 0));
    const remove = this.point && (() => this.removePoint());
    return {
      "]": neighbour(1),
      "[": neighbour(-1),
      s: all.length && (() => this.choose((series + 1) % all.length, null)),
      m: () => this.set({ tool: "move", pick: null }),
      p: all.length && (() => this.set({ tool: "add", pick: null })),
      b: () => this.addChart(),
      Delete: remove,
      Backspace: remove,
      Enter: inFigure && pick?.box && (() => this.figure.takeView()),
      Escape: () => this.set({ tool: "move", pick: null, point: null }),
      "+": () => this.figure.zoom(ZOOM_STEP),
      "=": () => this.figure.zoom(ZOOM_STEP),
      "-": () => this.figure.zoom(1 / ZOOM_STEP),
      0: () => this.figure.fit(),
    }[key];
  }

  #show(charts, index) {
    this.#replace(charts);
    go({ job: here().job, chart: index });
  }
}
