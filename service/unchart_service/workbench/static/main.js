// Opens each file in the views, and switches between them. A view starts its work when it is first shown.

import { ClustersView } from "./clusters/view.js";
import { DataView } from "./data/view.js";
import { show } from "./dom.js";
import { askForKey } from "./key.js";
import { SimilarView } from "./similar/view.js";
import { listenForFiles } from "./source.js";
import { button, keepingFocus } from "./widgets.js";

const tabs = document.getElementById("tabs");
let views = {};

function open(source) {
  const data = source.isTable ? null : new DataView(source);
  const extractWith = (change) => {
    data.correct(change);
    choose("Data");
  };
  const clusters = new ClustersView(source, data && extractWith);
  views = data ? { Data: data, Clusters: clusters, "Find similar": new SimilarView(source, data) } : { Clusters: clusters };
  document.getElementById("filename").textContent = source.file.name;
  choose(Object.keys(views)[0]);
}

function choose(chosen) {
  const tab = (name) => button(name, () => choose(name), { role: "tab", "aria-selected": String(name === chosen) });
  keepingFocus(tabs, () => show(tabs, Object.keys(views).map(tab)));
  show(document.querySelector("main"), views[chosen].element);
  views[chosen].activate();
}

document.getElementById("show-key").addEventListener("click", () => askForKey());
listenForFiles(open);
