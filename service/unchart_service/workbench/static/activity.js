// Shows a view's progress or its problem. New work replaces running work, so a late answer is never shown.

import { h, show } from "./dom.js";

export class Activity {
  element = h("div", { class: "activity", role: "alert" });
  #running = new AbortController();

  /** `work(signal)` fetches, and `done(answer)` draws. */
  async run(work, done = () => {}) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    show(this.element, h("progress", { "aria-label": "Working" }));
    try {
      const answer = await work(signal);
      if (signal.aborted) return;
      done(answer);
      show(this.element);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  fail({ title = "Something went wrong", message, code }) {
    show(this.element, h("p", { class: "problem" }, h("strong", {}, title), message, code && h("code", {}, code)));
  }
}
