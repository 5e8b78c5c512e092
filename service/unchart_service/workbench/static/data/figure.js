// The picture under its overlay. Dragging on it sets the crop, and a click can pick a place or a colour.

import { drag, h, pointIn, show, svg } from "../dom.js";
import { hex } from "../format.js";
import { path } from "../plot.js";
import { pixelsOf } from "../source.js";
import { note, slider } from "../widgets.js";
import { box, seriesShapes, tickShapes } from "./overlay.js";

const HINT = "Drag to set the plot area. Click a blue tick to correct it.";
const SMALLEST_CROP = 8;

export class Figure {
  element = h("section", { class: "card figure", "aria-label": "Picture" });
  #draft;
  #picture;
  #canvas;
  #unit = 1;
  #fade = 0.45;
  #onPick = null;
  #hint = note(HINT);
  #layers = { read: svg("g", { class: "read" }), draft: svg("g", { class: "draft" }), pointer: svg("g", {}) };

  constructor(draft) {
    this.#draft = draft;
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && this.pick(null));
  }

  /** `marked` says that the picture already shows what was read. */
  draw(picture, chart, { marked = false, chooser = null } = {}) {
    this.#picture = picture;
    if (!picture) return show(this.element, note("The picture appears once a chart has been read from the file."));
    const { naturalWidth: width, naturalHeight: height } = picture;
    this.#unit = Math.max(width / 880, height / 500);
    const image = svg("image", { href: picture.src, width, height, opacity: chart && !marked ? 1 - this.#fade : 1 });
    const style = { fontSize: `${11 * this.#unit}px` };
    const onpointerdown = (event) => this.#press(event);
    this.#canvas = svg("svg", { class: "overlay", viewBox: `0 0 ${width} ${height}`, tabindex: -1, style, onpointerdown },
      image, Object.values(this.#layers));
    show(this.#layers.read, chart && !marked && this.#shapes(chart));
    const tools = chart && !marked && this.#tools(image);
    show(this.element, h("div", { class: "row spaced" }, chooser, this.#hint, tools), this.#canvas);
    this.pick(null);
  }

  /** Shows the crop and the reference ticks that the next run will use. */
  drawDraft() {
    if (!this.#picture) return;
    const { crop, axes } = this.#draft.options;
    const { naturalWidth: width, naturalHeight: height } = this.#picture;
    const rule = (name, { pixel }) => path(this.#draft.runsAcross(name) ? [[pixel, 0], [pixel, height]] : [[0, pixel], [width, pixel]]);
    const names = this.#draft.chart ? Object.keys(axes ?? {}) : [];
    const rules = names.map((name) => axes[name]?.references?.map((reference) => rule(name, reference)));
    show(this.#layers.draft, crop && box(crop, "crop"), rules);
  }

  highlight(chosen) {
    const all = this.#layers.read.querySelectorAll(".series");
    all.forEach((series, index) => series.classList.toggle("dim", chosen !== null && index !== chosen));
  }

  pointAt(pixel) {
    show(this.#layers.pointer, pixel && svg("circle", { class: "pointer", cx: pixel[0], cy: pixel[1], r: 9 * this.#unit }));
  }

  /** Gives the next click's [column, row] to `onPick`. Null cancels. */
  pick(onPick, hint = HINT) {
    this.#onPick = onPick;
    this.#hint.textContent = hint;
    this.element.classList.toggle("picking", Boolean(onPick));
    if (onPick) this.#canvas?.focus();
  }

  colourAt([column, row]) {
    const { data, width, height } = pixelsOf(this.#picture);
    const start = 4 * (Math.min(Math.floor(row), height - 1) * width + Math.min(Math.floor(column), width - 1));
    return hex([...data.subarray(start, start + 3)]);
  }

  #shapes(chart) {
    const correct = (name) => (tick) => {
      const index = this.#draft.useTick(name, tick);
      const input = document.getElementById(`${name}-value-${index}`);
      input?.focus();
      input?.select();
    };
    const names = Object.keys(chart.axes).filter((name) => chart.axes[name]);
    return [
      box(chart.bbox, "frame"),
      chart.series.map((series) => seriesShapes(chart, series, this.#unit)),
      names.map((name) => tickShapes(chart, name, this.#draft.runsAcross(name), this.#unit, correct(name))),
      chart.warnings.map((warning) => warning.bbox && box(warning.bbox, "warned")),
    ];
  }

  #tools(image) {
    const describe = (value) => `${Math.round(100 * value)}%`;
    const fader = slider("Overlay", { min: 0, max: 1, step: 0.05, value: this.#fade, describe }, () => {});
    const apply = () => {
      image.setAttribute("opacity", 1 - this.#fade);
      this.#layers.read.style.display = this.#fade ? "" : "none";
    };
    fader.addEventListener("input", (event) => {
      this.#fade = event.target.valueAsNumber;
      apply();
    });
    apply();
    return fader;
  }

  #press(event) {
    if (event.button !== 0) return;
    const onPick = this.#onPick;
    if (onPick) {
      this.pick(null);
      onPick(this.#inside(pointIn(this.#canvas, event)));
    } else if (!event.target.closest(".tick")) {
      const preview = (from, to) => show(this.#layers.draft, box([...from, ...to], "crop"));
      drag(this.#canvas, event, preview, (from, to) => this.#crop(this.#inside(from), this.#inside(to)));
    }
  }

  #crop([x0, y0], [x1, y1]) {
    if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST_CROP) this.drawDraft();
    else this.#draft.setCrop([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)].map(Math.round));
  }

  #inside(point) {
    const sides = [this.#picture.naturalWidth, this.#picture.naturalHeight];
    return point.map((value, axis) => Math.round(10 * Math.max(0, Math.min(value, sides[axis]))) / 10);
  }
}
