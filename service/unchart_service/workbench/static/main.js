// Shows the view that the URL names.

import { Activity } from "./activity.js";
import { h, show, update } from "./dom.js";
import { chooseFiles, listenForFiles, sendFiles } from "./files.js";
import { Home } from "./home.js";
import { askForKey } from "./key.js";
import { nameOf, pageOf } from "./picture.js";
import { Reading } from "./review/reading.js";
import { ReviewView } from "./review/view.js";
import { go, here, linkTo } from "./route.js";

const activity = new Activity();
const stage = h("div", {});
const home = new Home(openFiles);
const review = new ReviewView();
// The other views are loaded when they are first shown, so that a review opens sooner.
const views = {
  data: { title: "Data", make: () => review },
  clusters: { title: "Clusters", make: async () => new (await import("./clusters/view.js")).ClustersView(review) },
  similar: { title: "Find similar", make: async () => new (await import("./similar/view.js")).SimilarView() },
};
let shown = null;

function openFiles(files) {
  activity.run((signal) => sendFiles(files, signal), go);
}

function follow() {
  endTyping();
  review.leave();
  const place = here();
  const loaded = (signal) => prepare(place, signal).catch((error) => {
    if (!signal.aborted) present(null);
    throw error;
  });
  activity.run(loaded, (prepared) => draw(place, prepared));
}

async function prepare(place, signal) {
  const subject = await load(place, signal);
  const job = subject.reading?.job;
  const names = !job ? [] : job.kind === "clusters" ? ["clusters"] : subject.page ? Object.keys(views) : ["data"];
  const chosen = names.includes(place.view) ? place.view : (names[0] ?? (place.batch && "data"));
  return { subject, names, chosen, view: chosen ? await (views[chosen].made ??= views[chosen].make()) : home };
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

function draw(place, { subject, names, chosen, view }) {
  const job = subject.reading?.job;
  const tab = (name) => {
    const href = linkTo({ job: place.job, chart: place.chart, page: place.page, view: name });
    return h("a", { href, role: "tab", "aria-selected": String(name === chosen) }, views[name].title);
  };
  update(document.getElementById("tabs"), names.map(tab));
  document.getElementById("filename").textContent = job ? nameOf(job) : "";
  document.title = job ? `${nameOf(job)} · unchart` : "unchart workbench";
  present(view);
  view.open(place, subject);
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
