// The picture under its overlay: zooming, panning, and what a press on it does.

import { axisNames, isMeasurable } from "../chart/scale.js";
import { h, show, svg, update } from "../dom.js";
import { go } from "../route.js";
import { listenForGestures } from "./gestures.js";
import { Magnifier } from "./magnifier.js";
import { box, draftRules, neighbourShapes, seriesShapes, tickPlacer, tickShapes } from "./overlay.js";
import { footer, tools } from "./toolbar.js";
import { Viewport } from "./viewport.js";

const REACH = { mouse: 8, touch: 22 }; // screen pixels within which a press finds a point
const SNAP = 6; // screen pixels within which a point keeps or takes a known x
const SMALLEST_BOX = 8;
const PAN_STEP = 40;

export class Figure {
  #editor;
  #fade = 0.45;
  #lit = null; // the series that stands out
  #hover = null; // the pixel under the mouse
  #dragged = null; // the pixel where a dragged point is now
  #boxed = null;
  #followed = null; // the place of the chosen point when it was last brought into view
  #slots = { tools: h("div", { class: "row spaced" }), footer: h("div", { class: "row spaced" }), shapes: svg("g", {}), field: h("div", {}) };
  #paper = svg("rect", { class: "paper" });
  #image = svg("image", {});
  #canvas = svg("svg", { class: "overlay" }, this.#paper, this.#image, this.#slots.shapes);
  #handle = h("div", { class: "handle" });
  #magnifier = new Magnifier();
  #stage = h("div", { class: "stage", tabindex: 0, role: "application", "aria-label": "The picture and its points" },
    this.#canvas, this.#handle, this.#magnifier.element, this.#slots.field);
  #viewport = new Viewport(this.#stage);
  element = h("section", { class: "card figure", "aria-label": "Picture" }, this.#slots.tools, this.#stage, this.#slots.footer);

  constructor(editor) {
    this.#editor = editor;
    const pinch = (factor, shift, middle) => this.#look(() => {
      this.#viewport.pan(shift.map((value) => -value));
      this.#viewport.zoom(factor, this.#viewport.pixelAt(middle));
    });
    listenForGestures(this.#stage, { begin: (event) => this.#begin(event), pinch });
    this.#stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#stage.addEventListener("pointermove", (event) => this.#hoverAt(event.pointerType === "touch" ? null : this.#pixelAt(event)));
    this.#stage.addEventListener("pointerleave", () => this.#hoverAt(null));
    new ResizeObserver(() => this.#stage.clientWidth && this.#drawStage()).observe(this.#stage);
  }

  /** Starts on the chart, where it shares its page with other things. */
  open() {
    const { chart, subject: { page, reading } } = this.#editor;
    if (!page) return;
    const size = [page.picture.naturalWidth, page.picture.naturalHeight];
    const isAlone = !chart || (reading.charts.length === 1 && !reading.job.result?.pages && !chart.region);
    this.#viewport.start(size, isAlone ? [0, 0, ...size] : surroundings(chart, size));
    this.#image.setAttribute("href", page.picture.src);
    for (const element of [this.#paper, this.#image]) ["width", "height"].forEach((name, side) => element.setAttribute(name, size[side]));
    [this.#lit, this.#followed] = [null, null];
    show(this.#slots.field);
  }

  draw() {
    const { state, point } = this.#editor;
    const onFade = (fade) => this.#look(() => (this.#fade = fade));
    if (point && String(point.pixel) !== this.#followed && !this.#viewport.holds(point.pixel)) this.#viewport.centreOn(point.pixel);
    this.#followed = String(point?.pixel);
    this.element.classList.toggle("picking", Boolean(state.pick));
    this.element.classList.toggle("adding", state.tool === "add");
    update(this.#slots.tools, tools(this.#editor));
    update(this.#slots.footer, footer(this.#editor, this.#fade, onFade));
    this.#drawStage();
  }

  focus() {
    this.#stage.focus();
  }

  hasFocus(target) {
    return target === this.#stage;
  }

  highlight(index) {
    this.#look(() => (this.#lit = index));
  }

  zoom(factor) {
    this.#look(() => this.#viewport.zoom(factor, this.#editor.point?.pixel));
  }

  pan(steps) {
    this.#look(() => this.#viewport.pan(steps.map((step) => PAN_STEP * step)));
  }

  fit() {
    this.#look(() => this.#viewport.fit());
  }

  /** Shows the whole page, unless a person has chosen what to look at. */
  widen() {
    if (this.#viewport.isFitted) this.zoom(0);
  }

  /** Gives all that is in view as the box that is asked for. */
  takeView() {
    this.#takeBox(this.#viewport.box);
  }

  #look(change) {
    change();
    this.#drawStage();
  }

  #drawStage() {
    const { chart, state, subject: { page } } = this.#editor;
    if (!page) return;
    const { box: [left, top, right, bottom], unit, isFitted } = this.#viewport;
    this.#canvas.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
    this.#canvas.style.fontSize = `${11 * unit}px`;
    this.#image.style.opacity = chart && !state.pick ? 1 - this.#fade : 1;
    this.#image.classList.toggle("sharp", unit < 1 / 3);
    this.#stage.classList.toggle("held", !isFitted || Boolean(state.pick?.box)); // else a swipe scrolls the page
    update(this.#slots.shapes,
      svg("g", { class: "read" }, this.#neighbours(unit), chart && this.#fade > 0 && this.#shapes(chart, unit)),
      (this.#boxed ?? state.options.crop) && box(this.#boxed ?? state.options.crop, "crop"),
      chart && state.axis && draftRules(chart, state.axis));
    this.#drawPointer();
  }

  #neighbours(unit) {
    const { reading: { job, charts }, index, page } = this.#editor.subject;
    return charts.map((chart, at) => at !== index && chart.page === page.number && neighbourShapes(chart, at, unit, () => go({ job: job.id, chart: at })));
  }

  #shapes(chart, unit) {
    const ticks = (name) => tickShapes(chart, name, unit, (at) => this.#askForTick(name, at));
    return [
      chart.region && box(chart.region, "region"),
      box(chart.bbox, "frame"),
      chart.warnings.map((warning) => warning.bbox && box(warning.bbox, "warned")),
      isMeasurable(chart) && axisNames(chart).map(ticks),
      chart.series.map((series, index) => seriesShapes(chart, series, unit, this.#lit !== null && index !== this.#lit)),
    ];
  }

  #drawPointer() {
    const { point, subject } = this.#editor;
    const chosen = this.#dragged ?? point?.pixel;
    this.#handle.hidden = !chosen;
    if (chosen) this.#put(this.#handle, chosen);
    this.#magnifier.draw(subject.page.picture, this.#dragged ?? this.#hover ?? chosen, this.#viewport);
  }

  #put(element, pixel) {
    const [left, top] = this.#viewport.offsetOf(pixel);
    Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
  }

  #hoverAt(pixel) {
    this.#hover = pixel;
    this.#stage.classList.toggle("over-point", Boolean(pixel && this.#pointNear(pixel, REACH.mouse)));
    this.#drawPointer();
  }

  /** A field over the tick. Enter or leaving it applies the value, and Escape drops it. */
  #askForTick(name, at) {
    const { chart } = this.#editor;
    const tick = chart.axes[name].ticks[at];
    const close = () => {
      input.onblur = null;
      input.remove();
    };
    const apply = () => this.#editor.correctTick(name, at, input.value.trim());
    const onblur = () => {
      close();
      if (input.value !== input.defaultValue) apply();
    };
    const onkeydown = (event) => {
      if (event.key !== "Escape" && !(event.key === "Enter" && apply())) return;
      event.preventDefault();
      close();
      this.focus();
    };
    const input = h("input", { class: "tick-value", "aria-label": `Value of the ${name} tick`, value: tick.value ?? "", autocomplete: "off", onblur, onkeydown });
    this.#put(input, tickPlacer(chart, name, this.#viewport.unit).at(tick, 44));
    show(this.#slots.field, input);
    input.focus({ preventScroll: true });
    input.select();
  }

  /** Plain scrolling moves the page, until the picture has been clicked. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey && !this.hasFocus(document.activeElement)) return;
    event.preventDefault();
    const steps = Math.max(-40, Math.min(event.deltaY * (event.deltaMode ? 16 : 1), 40));
    this.#look(() => this.#viewport.zoom(Math.exp(-steps / 150), this.#viewport.pixelAt(event)));
  }

  #pixelAt(event) {
    return this.#viewport.inside(this.#viewport.pixelAt(event));
  }

  /** `[series, point]`. Of points that lie on one another, the chosen series' wins. */
  #pointNear([column, row], reach) {
    const { chart, state } = this.#editor;
    let [found, least] = [null, reach * this.#viewport.unit];
    chart?.series.forEach(({ points }, series) => points.forEach(({ pixel }, at) => {
      const distance = Math.hypot(pixel[0] - column, pixel[1] - row) - Number(series === state.series) * this.#viewport.unit;
      if (distance < least) [found, least] = [[series, at], distance];
    }));
    return found;
  }

  /** A finger drags only the point that a tap has chosen, so a swipe changes nothing. */
  #begin(event) {
    const editor = this.#editor;
    const { pick, tool } = editor.state;
    const [start, isFinger] = [this.#pixelAt(event), event.pointerType === "touch"];
    if (event.target.matches("input")) return null;
    this.#stage.focus({ preventScroll: true }); // applies what was being typed before the press changes anything
    const move = (_, shift) => isFinger && this.#viewport.isFitted || this.#look(() => this.#viewport.pan(shift.map((value) => -value)));
    if (pick?.box) return this.#boxing(start);
    if (pick) return { move, tap: () => this.#take(start) };
    if (isFinger && event.target === this.#handle && tool === "move") return this.#dragging(start);
    if (tool === "add") return { move, tap: () => editor.addPoint(start, SNAP * this.#viewport.unit) };
    const near = this.#pointNear(start, isFinger ? REACH.touch : REACH.mouse);
    if (near && isFinger) return { move, tap: () => editor.choose(...near) };
    if (near) {
      editor.choose(...near);
      return this.#dragging(start);
    }
    if (event.target.closest(".tick")) return null;
    return { move, tap: event.target.closest(".neighbour")?.onclick ?? (() => editor.set({ point: null })) };
  }

  #dragging(start) {
    const { pixel } = this.#editor.point;
    const at = (event) => this.#viewport.inside(this.#pixelAt(event).map((value, side) => pixel[side] + value - start[side]));
    const follow = (place) => {
      this.#dragged = place;
      this.#drawPointer();
    };
    const end = (event) => {
      this.#dragged = null;
      this.#editor.movePoint(at(event), SNAP * this.#viewport.unit);
    };
    return { move: (event) => follow(at(event)), cancel: () => follow(null), end };
  }

  #boxing(start) {
    const follow = (corners) => this.#look(() => (this.#boxed = corners));
    const end = (event) => {
      follow(null);
      this.#takeBox([...start, ...this.#pixelAt(event)]);
    };
    return { move: (event) => follow([...start, ...this.#pixelAt(event)]), cancel: () => follow(null), end };
  }

  #takeBox(corners) {
    const [[x0, y0], [x1, y1]] = [corners.slice(0, 2), corners.slice(2)].map((corner) => this.#viewport.inside(corner).map(Math.round));
    if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST_BOX) return;
    this.#take([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  }

  #take(picked) {
    const { take } = this.#editor.state.pick;
    this.#editor.set({ pick: null });
    take(picked);
  }
}

/** The chart's region, or its plot area with room for labels. */
function surroundings({ region, bbox }, size) {
  const [inner, share] = region ? [region, 0.02] : [bbox, 0.2];
  const margin = (side) => share * (inner[side + 2] - inner[side]);
  return inner.map((edge, at) => (at < 2 ? Math.max(0, edge - margin(at)) : Math.min(size[at - 2], edge + margin(at - 2))));
}
