// The picture's own pixels around a place, enlarged, in a corner away from it.

import { h } from "../dom.js";

const SIDE = 132;
const POWER = 4; // times the figure's own zoom

export class Magnifier {
  element = h("canvas", { class: "magnifier", width: 2 * SIDE, height: 2 * SIDE, role: "img", "aria-label": "Magnifier", hidden: true });

  /** A null `pixel` hides it. */
  draw(picture, pixel, viewport) {
    this.element.hidden = !pixel;
    if (!pixel) return;
    const [across, down] = viewport.offsetOf(pixel);
    const isUnder = across > this.element.parentElement.clientWidth - SIDE - 40 && down < SIDE + 40;
    this.element.classList.toggle("aside", isUnder);
    const context = this.element.getContext("2d");
    const zoom = (2 * POWER) / viewport.unit;
    context.reset();
    Object.assign(context, { imageSmoothingEnabled: false, fillStyle: "white", strokeStyle: "#d1346b", lineWidth: 2 }).fillRect(0, 0, 2 * SIDE, 2 * SIDE);
    context.setTransform(zoom, 0, 0, zoom, SIDE - zoom * pixel[0], SIDE - zoom * pixel[1]);
    context.drawImage(picture, 0, 0);
    context.setTransform(1, 0, 0, 1, SIDE, SIDE);
    context.stroke(new Path2D(`M-${SIDE} 0H-8M8 0H${SIDE}M0-${SIDE}V-8M0 8V${SIDE}`));
  }
}
