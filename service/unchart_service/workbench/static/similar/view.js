// The Find similar view: searches a collection with the open chart, and adds to it or removes from it.

import { Activity } from "../activity.js";
import { call, get, getAll, resultOf } from "../api.js";
import { overlap } from "../chart/series.js";
import { curlBox } from "../curl.js";
import { firstReading } from "../data/rereading.js";
import { h, show, update } from "../dom.js";
import { fileOf, fileShowing } from "../picture.js";
import { go, here } from "../route.js";
import { card, note } from "../widgets.js";
import { addCard, itemsCard, searchCard, shapely } from "./controls.js";
import { matchesCards } from "./matches.js";

export class SimilarView {
  #subject = {};
  #searching = new Activity();
  #listing = new Activity();
  #changing = new Activity();
  #results = h("div", { class: "stack" });
  #search = h("div", {});
  #items = h("div", {});
  #added = note();

  constructor() {
    const sidebar = h("aside", { class: "stack" }, this.#search, addCard((name) => this.#add(name), this.#added), this.#items);
    this.element = h("div", { class: "view" }, [this.#searching, this.#listing, this.#changing].map(({ element }) => element),
      h("div", { class: "columns" }, this.#results, sidebar));
  }

  open(place, subject) {
    if (subject.page !== this.#subject.page) for (const slot of [this.#added, this.#results]) show(slot);
    this.#subject = subject;
    const search = (signal) => this.#find(place, signal).catch((error) => {
      if (!signal.aborted) show(this.#results);
      throw error;
    });
    this.#searching.run(search, (cards) => show(this.#results, cards));
  }

  close() {
    for (const activity of [this.#searching, this.#listing]) activity.stop();
  }

  /** A search reads the file afresh, so it counts charts and series as the first reading does. */
  async #find(place, signal) {
    const { reading: { job, charts }, index, page } = this.#subject;
    const [collections, first] = await Promise.all([getAll("collections", "collections", {}, signal), firstReading(job, signal)]);
    const chart = first.findIndex((each) => charts[index] && overlap(each, charts[index]) > 0.5);
    const settings = settingsIn(place, collections, shapely(first[chart]));
    update(this.#search, settings.collection && searchCard(settings, collections, first[chart], (changes) => go({ ...here(), ...changes })));
    if (!settings.collection) {
      show(this.#items);
      return card("Matches", note("There is no collection yet. Add this chart to one, then open another chart."));
    }
    const { collection, by, metric, window, scan, k, series } = settings;
    this.#list(collection);
    const particular = { series: { metric, window, chart, series }, outline: { metric, window, scan }, look: {} };
    const file = await (by === "series" ? fileOf(job, signal) : fileShowing(job, page, signal));
    const request = { path: `collections/${collection}/search`, file, options: { by, k, details: true, ...particular[by] } };
    return [matchesCards(await resultOf(request, signal), page.picture), curlBox(request)];
  }

  #list(name, known = [], from = {}) {
    const path = `collections/${name}`;
    const erase = (what) => this.#changing.run(() => call(what, { method: "DELETE" }), () => this.#refresh(""));
    this.#listing.run((signal) => get(`${path}/items?${new URLSearchParams(from)}`, signal), ({ items, next_cursor: cursor }) => {
      const all = [...known, ...items];
      update(this.#items, itemsCard(name, all, {
        more: cursor ? () => this.#list(name, all, { cursor }) : null,
        remove: (id) => erase(`${path}/items/${encodeURIComponent(id)}`),
        drop: () => confirm(`Delete ${name} with all its items?`) && erase(path),
      }));
    });
  }

  #add(collection) {
    const { job } = this.#subject.reading;
    const add = async () => resultOf({ path: `collections/${collection}/items`, file: await fileOf(job) });
    const outcome = ({ series }) => `Added to ${collection}, ${series ? `with ${series} series` : "to be found by its look and outline"}.`;
    show(this.#added);
    this.#changing.run(add, (result) => this.#refresh(outcome(result), { collection }));
  }

  #refresh(outcome, changes) {
    show(this.#added, outcome);
    if (this.element.isConnected) go({ ...here(), ...changes }, { replace: true });
  }
}

/** The URL's settings, where they still make sense. */
function settingsIn({ collection, by = "series", metric = "dtw", window = 0.1, scan = "radial", k = 5, series }, collections, usable) {
  return {
    collection: (collections.find(({ name }) => name === collection) ?? collections[0])?.name,
    by: by === "series" && !usable.length ? "look" : by,
    series: usable.includes(Number(series)) ? Number(series) : usable[0],
    metric,
    scan,
    window: Number(window),
    k: Number(k),
  };
}
