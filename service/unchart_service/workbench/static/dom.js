// Builds elements. A string child always becomes a text node, so text read from an image cannot become markup.

export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the children. Lists are flattened, and null, undefined and false are left out. */
export function show(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (isGiven(child)) fragment.append(child);
  }
  parent.replaceChildren(fragment);
}

/** Where a pointer event lies, in the coordinates of an SVG element. */
export function pointIn(element, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
  return [x, y];
}

/** Follows a drag that `event` starts. `move` and `end` get its first and its latest point. */
export function drag(element, event, move, end = () => {}) {
  const start = pointIn(element, event);
  const listening = new AbortController();
  const { signal } = listening;
  event.preventDefault();
  element.setPointerCapture(event.pointerId);
  element.addEventListener("pointermove", (next) => move(start, pointIn(element, next)), { signal });
  element.addEventListener("pointerup", (last) => end(start, pointIn(element, last)), { signal });
  element.addEventListener("lostpointercapture", () => listening.abort(), { signal });
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (!isGiven(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value); // the policy forbids style attributes
    else element.setAttribute(name, value === true ? "" : value);
  }
  show(element, children);
  return element;
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}
