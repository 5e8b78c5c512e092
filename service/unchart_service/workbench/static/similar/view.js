// The Find similar view: searches a collection with the open chart, or adds the chart to one.

import { Activity } from "../activity.js";
import { get, runJob } from "../api.js";
import { curlBox } from "../curl.js";
import { h, show } from "../dom.js";
import { card, keepingFocus, note } from "../widgets.js";
import { addCard, searchCard } from "./controls.js";
import { matchesCards } from "./matches.js";

export class SimilarView {
  #source;
  #data;
  #collections = [];
  #settings = { by: "series", metric: "dtw", window: 0.1, scan: "radial", k: 5 };
  #activity = new Activity();
  #results = h("div", { class: "stack" });
  #search = h("div", {});
  #added = note();

  /** `data` is the Data view, whose series can be the query. */
  constructor(source, data) {
    [this.#source, this.#data] = [source, data];
    const sidebar = h("aside", { class: "stack" }, this.#search, addCard((name) => this.#add(name), this.#added));
    this.element = h("div", { class: "view" }, this.#activity.element, h("div", { class: "columns" }, this.#results, sidebar));
  }

  activate() {
    this.#settings.series = undefined;
    this.#activity.run(listCollections, (collections) => {
      this.#collections = collections;
      const chosen = collections.find(({ name }) => name === this.#settings.collection) ?? collections[0];
      if (chosen) queueMicrotask(() => this.#change({ collection: chosen.name }));
      else show(this.#results, card("Matches", note("There is no collection yet. Add this chart to one, then open another chart.")));
    });
  }

  #change(changes) {
    Object.assign(this.#settings, changes);
    const controls = searchCard(this.#settings, this.#collections, this.#data.uncorrected?.chart, (more) => this.#change(more));
    keepingFocus(this.#search, () => show(this.#search, controls));
    const request = this.#request();
    const search = (signal) => runJob(request, signal).catch((error) => {
      if (!signal.aborted) show(this.#results);
      throw error;
    });
    this.#activity.run(search, ({ result }) => show(this.#results, matchesCards(result, this.#source.picture), curlBox(request)));
  }

  #request() {
    const { collection, by, metric, window, scan, k, series } = this.#settings;
    const path = `collections/${collection}/search`;
    const which = this.#data.uncorrected ? { chart: this.#data.uncorrected.index, series } : {};
    const particular = { series: { metric, window, ...which }, outline: { metric, window, scan }, look: {} };
    return { path, file: this.#source.file, options: { by, k, details: true, ...particular[by] } };
  }

  /** Adding is not abandoned when a search starts, so that its outcome is always shown. */
  async #add(name) {
    this.#added.textContent = "Adding…";
    try {
      const { result } = await runJob({ path: `collections/${name}/items`, file: this.#source.file });
      this.#added.textContent = `Added to ${name}, with ${result.series} series.`;
      this.#settings.collection = name;
      this.activate();
    } catch (error) {
      this.#added.textContent = "";
      this.#activity.fail(error);
    }
  }
}

async function listCollections(signal) {
  const all = [];
  for (let query = ""; query !== null; ) {
    const page = await get(`collections${query}`, signal);
    all.push(...page.collections);
    query = page.next_cursor ? `?${new URLSearchParams({ cursor: page.next_cursor })}` : null;
  }
  return all;
}
