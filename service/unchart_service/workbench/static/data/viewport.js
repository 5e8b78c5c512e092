// Which part of the picture an element shows.

const MOST_ZOOM = 32; // screen pixels to one of the picture
const MARGIN = 12; // screen pixels around a fitted box

export class Viewport {
  #element;
  #size = [1, 1];
  #home = [0, 0, 1, 1];
  #own = null; // {centre, unit} once a person has zoomed or panned

  constructor(element) {
    this.#element = element;
  }

  /** Shows the box `home` of a picture of that size. */
  start(size, home) {
    [this.#size, this.#home, this.#own] = [size, home, null];
  }

  fit() {
    this.#own = null;
  }

  get isFitted() {
    return this.#own === null;
  }

  /** The picture's pixels to one of the screen. */
  get unit() {
    return this.#view.unit;
  }

  /** Left, top, right and bottom of what is in view. */
  get box() {
    const { centre, unit } = this.#view;
    return [-1, 1].flatMap((sign) => this.#frame.map((length, side) => centre[side] + (sign * length * unit) / 2));
  }

  pixelAt({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    return [clientX - left, clientY - top].map((offset, side) => this.box[side] + offset * this.unit);
  }

  /** From the element's top left corner. */
  offsetOf(pixel) {
    return pixel.map((value, side) => (value - this.box[side]) / this.unit);
  }

  holds(pixel) {
    return this.offsetOf(pixel).every((offset, side) => offset >= 0 && offset <= this.#frame[side]);
  }

  inside(pixel) {
    return pixel.map((value, side) => Math.max(0, Math.min(value, this.#size[side] - 0.01)));
  }

  /** Keeps the pixel `around` where it is on the screen, except that zooming out ends on the whole picture. */
  zoom(factor, around) {
    const { centre, unit } = this.#view;
    const widest = Math.max(this.#fitted([0, 0, ...this.#size]).unit, this.#fitted(this.#home).unit);
    const next = Math.max(1 / MOST_ZOOM, Math.min(unit / factor, widest));
    const fixed = around ?? centre;
    const moved = centre.map((value, side) => fixed[side] + ((value - fixed[side]) * next) / unit);
    const filling = (value, side) => {
      const half = Math.min(this.#size[side], (this.#frame[side] - 2 * MARGIN) * next) / 2;
      return Math.max(half, Math.min(value, this.#size[side] - half));
    };
    this.#own = { unit: next, centre: this.inside(factor < 1 ? moved.map(filling) : moved) };
  }

  /** By screen pixels. */
  pan(shift) {
    this.centreOn(this.#view.centre.map((value, side) => value + shift[side] * this.unit));
  }

  centreOn(pixel) {
    this.#own = { unit: this.unit, centre: this.inside(pixel) };
  }

  get #frame() {
    return [this.#element.clientWidth, this.#element.clientHeight];
  }

  get #view() {
    return this.#own ?? this.#fitted(this.#home);
  }

  #fitted([left, top, right, bottom]) {
    const [width, height] = this.#frame.map((length) => Math.max(1, length - 2 * MARGIN));
    return { centre: [(left + right) / 2, (top + bottom) / 2], unit: Math.max((right - left) / width, (bottom - top) / height) };
  }
}
