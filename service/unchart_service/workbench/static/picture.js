// A job's file, and its pages as the server draws them. The browser is never asked to show the file itself.

import { getBlob } from "./api.js";
import { stem } from "./format.js";

const KEPT_PAGES = 6;
const pages = new Map(); // the oldest first

export function nameOf(job) {
  return job.filename ?? "unnamed";
}

export async function fileOf(job, signal) {
  return new File([await getBlob(`jobs/${job.id}/input`, signal)], nameOf(job).split("/").at(-1));
}

/** `{number, picture, file}`: a page in the result's pixels, decoded and as a PNG. */
export async function pageOf(job, number, signal) {
  const path = `jobs/${job.id}/input?page=${number}`;
  const page = pages.get(path) ?? { number, picture: new Image() };
  if (!page.file) {
    page.file = new File([await getBlob(path, signal)], `${stem(nameOf(job))}.page${number}.png`, { type: "image/png" });
    page.picture.src = URL.createObjectURL(page.file);
    await new Promise((onload, onerror) => Object.assign(page.picture, { onload, onerror }));
  }
  pages.delete(path);
  pages.set(path, page);
  for (const [old, { picture }] of [...pages].slice(0, -KEPT_PAGES)) {
    URL.revokeObjectURL(picture.src);
    pages.delete(old);
  }
  return page;
}

/** What to send to a route that reads only a file's first page. */
export async function fileShowing(job, page, signal) {
  return page.number === 1 ? fileOf(job, signal) : page.file;
}

/** The picture on white, at most `longest` pixels a side. No colours are blended. */
export function pixelsOf(picture, longest) {
  const scale = Math.min(1, longest / Math.max(picture.naturalWidth, picture.naturalHeight));
  const size = [picture.naturalWidth, picture.naturalHeight].map((side) => Math.ceil(side * scale));
  return painted(picture, [0, 0, picture.naturalWidth, picture.naturalHeight], size).getImageData(0, 0, ...size);
}

export function levelsAt(picture, [column, row]) {
  const [left, top] = [Math.floor(column), Math.floor(row)];
  return [...painted(picture, [left, top, left + 1, top + 1]).getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

export async function cutOut(picture, box) {
  return new File([await painted(picture, box).canvas.convertToBlob()], "box.png");
}

function painted(picture, [left, top, right, bottom], size = [right - left, bottom - top]) {
  const context = new OffscreenCanvas(...size).getContext("2d");
  Object.assign(context, { imageSmoothingEnabled: false, fillStyle: "white" }).fillRect(0, 0, ...size);
  context.drawImage(picture, left, top, right - left, bottom - top, 0, 0, ...size);
  return context;
}
