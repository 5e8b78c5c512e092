// Shows a view's progress or its problem. New work replaces running work, so a late answer is never shown.

import { h, show } from "./dom.js";
import { plain } from "./format.js";
import { button } from "./widgets.js";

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
      show(this.element);
      done(answer);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  /** Shows the problem that `action` may throw. Returns whether there was none. */
  attempt(action) {
    try {
      action();
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** Abandons the running work, and takes the problem away. */
  stop() {
    this.#running.abort();
    show(this.element);
  }

  fail(error) {
    const close = button("×", () => show(this.element), { class: "plain", "aria-label": "Close the message" });
    show(this.element, problemBox(error, close));
  }
}

export function problemBox({ title = "Something went wrong", message }, ...buttons) {
  return h("p", { class: "problem" }, h("strong", {}, title), h("span", {}, plain(message)), buttons);
}
