// Asks the server to read one chart again, or a box that it missed.

import { get, resultOf } from "../api.js";
import { axisNames } from "../chart/scale.js";
import { emptyChart, overlap, placeOnPage } from "../chart/series.js";
import { OPTION_AXES } from "../names.js";
import { cutOut, fileOf } from "../picture.js";

const NOTHING_FOUND = ["no_chart_found", "unsupported_chart"];

/** The options that read this chart alone: the job's, then the chart's place and typed ticks, then those given. */
export function optionsFor({ reading: { job, charts }, index }, given) {
  const { collection, pages, ...asked } = job.options;
  const chart = charts[index];
  const typed = (name) => chart.axes[name].ticks.filter((tick) => tick.typed);
  const calibration = (name) => {
    const { scale, ticks } = chart.axes[name];
    return [name, { scale, references: [ticks[0], ticks.at(-1)].map(({ pixel, value }) => ({ pixel, value })) }];
  };
  const isCalibrated = (name) => OPTION_AXES.includes(name) && ["linear", "log", "time"].includes(chart.axes[name].scale) && typed(name).length;
  const axes = axisNames(chart).filter(isCalibrated).map(calibration);
  return {
    ...asked,
    ...(job.result?.pages && { pages: [chart.page] }),
    ...(axes.length && { axes: { ...asked.axes, ...Object.fromEntries(axes) } }),
    ...given,
  };
}

/** A chart that the file's reading does not find by itself is read by its plot area. */
export async function readAgain(subject, given, signal) {
  const { job, charts } = subject.reading;
  const [old, file] = [charts[subject.index], await fileOf(job, signal)];
  const options = optionsFor(subject, given);
  const read = async (more) => (await resultOf({ path: "extract", file, options: { ...more, ...options } }, signal)).charts;
  const isAlone = charts.filter(({ page }) => page === old.page).length === 1;
  const found = options.crop || (options.axes && !isAlone) ? [] : await read({}).catch(noneIfNothingFound);
  const chart = found.find((each) => overlap(each, old) > 0.5) ?? (await read({ crop: old.bbox }))[0];
  const { figure, panel, caption, title } = old;
  return { ...chart, figure: figure ?? chart.figure, panel: panel ?? chart.panel, caption: caption ?? chart.caption, title: title ?? chart.title, reviewed: false };
}

/** The largest chart in the box, or an empty one to fill in. */
export async function readBox(page, box, signal) {
  const request = { path: "extract", file: await cutOut(page.picture, box) };
  const charts = await resultOf(request, signal).then((result) => result.charts, noneIfNothingFound);
  const area = ({ bbox: [left, top, right, bottom] }) => (right - left) * (bottom - top);
  const [largest] = charts.filter(({ series }) => series.length).sort((a, b) => area(b) - area(a));
  return largest ? placeOnPage(largest, page.number, box) : emptyChart(page.number, box);
}

export async function firstReading(job, signal) {
  return get(`jobs/${job.id}/result?original=true`, signal).then((result) => result.charts, noneIfNothingFound);
}

function noneIfNothingFound(error) {
  if (NOTHING_FOUND.includes(error.code)) return [];
  throw error;
}
