// The options for the next run, as corrections of the chart on show.

export class Draft {
  options = {}; // replaced on each change, so a run keeps the options that it was sent with
  chart = null;
  #oneOfMany = false;
  #paged = false;
  #ends = {}; // by axis: the two references in the form, which may still lack a value

  constructor(onChange) {
    this.changed = onChange;
  }

  start(chart, oneOfMany, paged) {
    this.chart = chart;
    [this.#oneOfMany, this.#paged, this.#ends] = [oneOfMany, paged, {}];
  }

  /** An undefined value removes its option. */
  set(changes) {
    this.options = pruned({ ...this.options, ...changes });
    this.changed();
  }

  replace(options) {
    [this.options, this.#ends] = [options, {}];
    this.changed();
  }

  setCrop(crop) {
    this.set({ ...this.#scope(), crop });
  }

  get colours() {
    const found = (this.chart?.series ?? []).map((series) => series.color).filter(Boolean);
    return this.options.colors ?? [...new Set(found)];
  }

  setColours(colours) {
    this.set({ colors: colours.length ? [...new Set(colours)] : undefined });
  }

  /** Whether the axis's pixels are columns. */
  runsAcross(name) {
    return (name === "x") === (this.chart.orientation === "vertical");
  }

  scaleOf(name) {
    return this.options.axes?.[name]?.scale ?? this.chart.axes[name].scale;
  }

  setScale(name, scale) {
    const references = scale === "category" ? undefined : this.options.axes?.[name]?.references;
    this.#setAxis(name, { scale, references });
  }

  /** The two ticks that calibrate an axis: the corrected ones, else the outermost that were read. */
  ends(name) {
    const { ticks, scale } = this.chart.axes[name];
    const [left, top, right, bottom] = this.chart.bbox;
    const edges = (this.runsAcross(name) ? [left, right] : [bottom, top]).map((pixel) => ({ pixel, value: null }));
    const read = ticks.length > 1 && !["relative", "category"].includes(scale) ? [ticks[0], ticks.at(-1)] : edges;
    return this.#ends[name] ?? this.options.axes?.[name]?.references ?? read;
  }

  /** Makes a tick one of the two ends, in place of the nearer. Returns which. */
  useTick(name, tick) {
    const [first, second] = this.ends(name).map((end) => Math.abs(end.pixel - tick.pixel));
    const index = Number(second < first);
    if (this.options.axes?.[name]?.references) this.setEnd(name, index, tick);
    else this.#ends[name] = this.ends(name).with(index, tick);
    this.changed();
    return index;
  }

  setEnd(name, index, changes) {
    const ends = this.ends(name).with(index, { ...this.ends(name)[index], ...changes });
    this.#ends[name] = ends;
    const complete = ends.every((end) => end.value !== null && end.pixel !== null);
    this.#setAxis(name, { scale: this.options.axes?.[name]?.scale, references: complete ? ends : undefined });
  }

  #setAxis(name, axis) {
    this.set({ ...this.#scope(), axes: pruned({ ...this.options.axes, [name]: pruned(axis) }) });
  }

  /** Pixels hold for one chart only, so a correction narrows the run to that chart. */
  #scope() {
    if (!this.#oneOfMany) return {};
    return { crop: this.options.crop ?? this.chart.bbox, ...(this.#paged && { pages: [this.chart.page] }) };
  }
}

function pruned(object) {
  const isEmpty = (value) => value === undefined || JSON.stringify(value) === "{}";
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}
