// Builds elements. A string child always becomes a text node, so text read from an image cannot become markup.

const handlers = new WeakMap(); // each element's `on…` properties

export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the children. Lists are flattened. Null, undefined and false show nothing, but keep a place for `update`. */
export function show(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) fragment.append(isGiven(child) ? child : new Comment());
  parent.replaceChildren(fragment);
}

/**
 * As `show`, but changes the elements that are there, so the focus, the scrolling and a click under way all survive.
 * The children are only a pattern: their handlers must find elements through the event.
 */
export function update(parent, ...children) {
  copyChildren(parent, h("div", {}, children));
}

/** Draws, then scrolls the list in `parent`, and not the page, to its current item if that is now another. */
export function followingCurrent(parent, draw) {
  const current = () => parent.querySelector("[aria-current]");
  const before = current();
  draw();
  const item = current();
  if (!item || item === before) return;
  const list = item.closest("ol, .scrolls");
  const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - inner.height - outer.top) + Math.max(0, inner.bottom + inner.height - outer.bottom);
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
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") Object.assign(element.style, value); // the policy forbids style attributes
    else element.setAttribute(name, value === true ? "" : value);
  }
  handlers.set(element, Object.keys(attributes).filter((name) => name.startsWith("on")));
  show(element, children);
  return element;
}

function copyChildren(parent, pattern) {
  const [had, wanted] = [[...parent.childNodes], [...pattern.childNodes]];
  wanted.forEach((node, at) => {
    if (!had[at]) parent.append(node);
    else if (had[at].nodeName !== node.nodeName) had[at].replaceWith(node);
    else if (node instanceof Element) copyElement(had[at], node);
    else if (had[at].data !== node.data) had[at].data = node.data;
  });
  for (const node of had.slice(wanted.length)) node.remove();
}

function copyElement(element, pattern) {
  const { value, checked, selectedIndex } = pattern;
  const typing = element === document.activeElement && element.defaultValue === pattern.defaultValue;
  for (const name of new Set([...element.getAttributeNames(), ...pattern.getAttributeNames()])) {
    const wanted = pattern.getAttribute(name);
    if (name === "open" || wanted === element.getAttribute(name)) continue;
    if (name === "style") element.style.cssText = pattern.style.cssText;
    else if (wanted === null) element.removeAttribute(name);
    else element.setAttribute(name, wanted);
  }
  for (const name of [...handlers.get(element), ...handlers.get(pattern)]) element[name] = pattern[name];
  handlers.set(element, handlers.get(pattern));
  copyChildren(element, pattern);
  if (element instanceof HTMLSelectElement) element.selectedIndex = selectedIndex;
  if (element instanceof HTMLInputElement) Object.assign(element, typing ? { checked } : { checked, value });
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}
