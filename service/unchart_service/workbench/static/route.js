// The place in the page, kept in the URL: `#job=ID&chart=0&view=clusters`. Its values are text.

export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(place) {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => (value ?? null) !== null))}`;
}

/** With `replace`, Back skips the present place. */
export function go(place, { replace = false } = {}) {
  const stays = linkTo(place) === location.hash;
  history[replace || stays ? "replaceState" : "pushState"](null, "", linkTo(place));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
