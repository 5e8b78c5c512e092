// The first page: a way in for files, a sample, and earlier work.

import { Activity } from "./activity.js";
import { get, getBlob } from "./api.js";
import { h, show } from "./dom.js";
import { chooseFiles, isTable } from "./files.js";
import { count } from "./format.js";
import { nameOf } from "./picture.js";
import { linkTo } from "./route.js";
import { button, card, row } from "./widgets.js";

const LISTED = 20;

export class Home {
  #activity = new Activity();
  #earlier = h("div", { class: "halves" });

  constructor(onFiles) {
    const sample = (signal) => getBlob("workbench/sample.zip", signal);
    const trySample = () => this.#activity.run(sample, (blob) => onFiles([new File([blob], "sample.zip")]));
    this.element = h("div", { class: "home" }, this.#activity.element,
      h("section", { id: "welcome" },
        h("img", { src: "workbench/icon.svg", alt: "", width: 56, height: 56 }),
        h("h2", {}, "Drop or paste charts"),
        h("p", {}, "Images, PDFs or a zip of them become data that you can check, correct and export.", h("br", {}),
          "A CSV or .npy table can be clustered."),
        row(button("Choose files…", chooseFiles, { class: "primary" }), button("Try a sample", trySample))),
      this.#earlier);
  }

  open() {
    const lists = (signal) => Promise.all([
      this.#list("Earlier batches", "batches", batchItem, signal),
      this.#list("Earlier files", "jobs", jobItem, signal),
    ]);
    this.#activity.run(lists, (cards) => show(this.#earlier, cards));
  }

  close() {
    this.#activity.stop();
  }

  async #list(title, path, item, signal) {
    const [list, end] = [h("ul", { class: "links" }), h("div", {})];
    const more = async (from, signal) => {
      const page = await get(`${path}?${new URLSearchParams({ limit: LISTED, ...from })}`, signal);
      list.append(...page[path].map(item));
      const older = () => this.#activity.run((signal) => more({ cursor: page.next_cursor }, signal));
      show(end, page.next_cursor && button("Show older", older));
    };
    await more({}, signal);
    return list.childElementCount > 0 && card(title, list, end);
  }
}

function batchItem(batch) {
  return item({ batch: batch.id }, count(batch.total, "file"), batch);
}

/** A picture's clusters are reached through its chart. */
function jobItem(job) {
  const opens = job.kind === "extract" || (job.kind === "clusters" && isTable(nameOf(job)));
  return opens ? item({ job: job.id }, nameOf(job), job) : "";
}

function item(place, name, { created_at: created, status }) {
  const when = new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [status !== "succeeded" && status, when].filter(Boolean);
  return h("li", {}, h("a", { href: linkTo(place) }, h("span", {}, name), h("small", {}, facts.join(" · "))));
}
