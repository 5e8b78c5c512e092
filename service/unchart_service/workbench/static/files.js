// Files that are chosen, dropped or pasted, and the job or batch that they become.

import { Problem, submit } from "./api.js";

const TABLE = /\.(csv|tsv|txt|npy)$/i;
const ARCHIVE = /\.(zip|tar|tgz|tar\.(gz|bz2|xz))$/i;
const picker = document.getElementById("file");

export function isTable(name) {
  return TABLE.test(name);
}

export function chooseFiles() {
  picker.click();
}

export function listenForFiles(onFiles) {
  const open = (files) => files.length && onFiles([...files]);
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  picker.addEventListener("change", () => {
    open(picker.files);
    picker.value = "";
  });
  document.addEventListener("paste", (event) => open(event.clipboardData.files));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(event.dataTransfer.types.includes("Files"));
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    open(event.dataTransfer.files);
  });
}

/** Sends the files, and resolves to the place that shows them. */
export async function sendFiles(files, signal) {
  const send = async (path, part) => (await submit({ path, part, file: files }, signal)).id;
  const [{ name }] = files;
  if (files.length > 1) {
    const archive = files.find((file) => ARCHIVE.test(file.name));
    if (archive) throw new Problem({ title: "One archive at a time", detail: `Open ${archive.name} by itself.` });
    return { batch: await send("batches", "images") };
  }
  if (ARCHIVE.test(name)) return { batch: await send("batches", "archive") };
  return { job: await (isTable(name) ? send("clusters", "vectors") : send("extract", "image")) };
}
