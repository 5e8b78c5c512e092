// Tells taps, drags and pinches apart, for the mouse, a pen and fingers.

const SLOP = { mouse: 3, pen: 5, touch: 8 }; // screen pixels that a tap may move

/**
 * `begin(event)` returns `{tap, move, end, cancel}`, each optional, or null to leave the press to what is under it.
 * `pinch(factor, shift, middle)` follows two fingers. A swipe that the browser takes for scrolling only cancels.
 */
export function listenForGestures(element, { begin, pinch }) {
  const pointers = new Map();
  let gesture = null;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pointers.clear();
    gesture?.cancel?.();
    gesture = pointers.size ? null : begin(event);
    pointers.set(event.pointerId, event);
    if (!gesture) return;
    gesture.first = event;
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    const before = [...pointers.values()];
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, event);
    if (pointers.size === 2) {
      const after = [...pointers.values()];
      pinch(distance(...after) / distance(...before) || 1, shiftOf(middle(...before), middle(...after)), middle(...after));
    } else if (gesture) {
      const from = gesture.moved ? before[0] : gesture.first;
      gesture.moved ||= distance(gesture.first, event) > (SLOP[event.pointerType] ?? SLOP.mouse);
      if (gesture.moved) gesture.move?.(event, shiftOf(from, event));
    }
  });

  for (const type of ["pointerup", "pointercancel"]) {
    element.addEventListener(type, (event) => {
      const ended = gesture;
      gesture = null;
      pointers.delete(event.pointerId);
      ended?.[type === "pointercancel" ? "cancel" : ended.moved ? "end" : "tap"]?.(event);
    });
  }
}

function shiftOf(from, to) {
  return [to.clientX - from.clientX, to.clientY - from.clientY];
}

function distance(a, b) {
  return Math.hypot(...shiftOf(a, b));
}

function middle(a, b) {
  return { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
}
