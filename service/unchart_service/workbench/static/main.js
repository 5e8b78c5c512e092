// Shows the view that the URL names.

import { Activity } from "./activity.js";
import { ClustersView } from "./clusters/view.js";
import { h, show, update } from "./dom.js";
import { chooseFiles, listenForFiles, sendFiles } from "./files.js";
import { Home } from "./home.js";
import { askForKey } from "./key.js";
import { nameOf, pageOf } from "./picture.js";
import { Reading } from "./review/reading.js";
import { ReviewView } from "./review/view.js";
import { go, here, linkTo } from "./route.js";
import { SimilarView } from "./similar/view.js";

const activity = new Activity();
const stage = h("div", {});
const home = new Home(openFiles);
const views = {
  data: { title: "Data", view: new ReviewView() },
  clusters: { title: "Clusters", view: new ClustersView((place, options) => views.data.view.readAgainAt(place, options)) },
  similar: { title: "Find similar", view: new SimilarView() },
};
let shown = null;

function openFiles(files) {
  activity.run((signal) => sendFiles(files, signal), go);
}

function follow() {
  endTyping();
  views.data.view.leave();
  const place = here();
  const loaded = (signal) => load(place, signal).catch((error) => {
    if (!signal.aborted) present(null);
    throw error;
  });
  activity.run(loaded, (subject) => draw(place, subject));
}

/** `{reading, index, page}`. There is no `index` on a page with no chart, and no `page` for a table or a broken file. */
async function load(place, signal) {
  if (!place.job) return {};
  const reading = await Reading.open(place.job, signal);
  const { charts, job } = reading;
  const index = place.page || !charts.length ? undefined : Math.min(Number(place.chart) || 0, charts.length - 1);
  if (job.kind !== "extract") return { reading };
  const page = await pageOf(job, charts[index]?.page ?? (Number(place.page) || 1), signal).catch((error) => {
    if (job.result || place.page) throw error; // else the job's own problem says more
  });
  return { reading, index, page };
}

function draw(place, subject) {
  const job = subject.reading?.job;
  const names = !job ? [] : job.kind === "clusters" ? ["clusters"] : subject.page ? Object.keys(views) : ["data"];
  const chosen = names.includes(place.view) ? place.view : (names[0] ?? (place.batch && "data"));
  const tab = (name) => {
    const href = linkTo({ job: place.job, chart: place.chart, page: place.page, view: name });
    return h("a", { href, role: "tab", "aria-selected": String(name === chosen) }, views[name].title);
  };
  update(document.getElementById("tabs"), names.map(tab));
  document.getElementById("filename").textContent = job ? nameOf(job) : "";
  document.title = job ? `${nameOf(job)} · unchart` : "unchart workbench";
  present(views[chosen]?.view ?? home);
  shown.open(place, subject);
}

function present(view) {
  if (view === shown) return;
  shown?.close();
  show(stage, view?.element);
  shown = view;
}

/** Leaving a field applies what was typed in it, to the chart that it was typed for. */
function endTyping() {
  if (document.activeElement.matches("main input:not([type])")) document.activeElement.blur();
}

show(document.querySelector("main"), activity.element, stage);
document.getElementById("show-key").addEventListener("click", async () => (await askForKey()) && follow());
document.getElementById("open").addEventListener("click", chooseFiles);
addEventListener("hashchange", follow);
addEventListener("beforeunload", (event) => {
  endTyping();
  if (Reading.anyAtRisk()) event.preventDefault();
});
listenForFiles(openFiles);
follow();
