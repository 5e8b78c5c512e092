// The curl line that repeats a request. It names a shell variable in place of the key.

import { h } from "./dom.js";
import { apiKey } from "./key.js";
import { button } from "./widgets.js";

export function curlBox(request) {
  const copy = async ({ target }) => {
    const code = target.previousSibling;
    getSelection().selectAllChildren(code);
    // Pages over plain HTTP have no clipboard API, except on localhost.
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    target.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  };
  return h("div", { class: "curl" }, h("code", {}, curlLine(request)), button("Copy curl", copy));
}

function curlLine({ path, file, part = "image", options = {} }) {
  const words = ["curl", "-H", quoted("Prefer: wait=30")];
  if (apiKey()) words.push("-H", '"Authorization: Bearer $UNCHART_API_KEY"');
  words.push("-F", quoted(`${part}=@${formName(file.name)}`));
  if (Object.keys(options).length) words.push("--form-string", quoted(`options=${JSON.stringify(options)}`));
  return [...words, quoted(new URL(path, document.baseURI).href)].join(" ");
}

/** curl reads commas, semicolons and quotes in a bare file name as its own syntax. */
function formName(name) {
  return /^\w[\w.-]*$/.test(name) ? name : `"./${name.replace(/["\\]/g, "\\$&")}"`;
}

function quoted(word) {
  return /^[\w@=:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
