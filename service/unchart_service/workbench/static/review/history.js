// Undo and redo, across all the files of a review.

import { refusal } from "../chart/values.js";
import { go } from "../route.js";

const KEPT_STEPS = 200;

export class History {
  undos = [];
  redos = [];

  /** Replaces a reading's charts, as a step that can be undone. Undoing it leads back to `place`. */
  apply(reading, charts, place) {
    const step = { reading, version: reading.version, charts: reading.charts, place };
    [this.undos, this.redos] = [[...this.undos.slice(1 - KEPT_STEPS), step], []];
    reading.replace(charts);
  }

  undo() {
    takeStep(this.undos, this.redos);
  }

  redo() {
    takeStep(this.redos, this.undos);
  }
}

function takeStep(from, to) {
  const step = from.pop();
  if (!step) return;
  const { reading, version, charts, place } = step;
  if (!reading.isKept || reading.version !== version) throw refusal("That step is skipped, since its file has been loaded anew.");
  to.push({ ...step, charts: reading.charts });
  reading.replace(charts);
  go(place);
}
