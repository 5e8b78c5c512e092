// Calls the public API. Paths are relative, so the page also works under a proxy's prefix.

import { apiKey, askForKey } from "./key.js";

const WAIT = { Prefer: "wait=30" };

export class Problem extends Error {
  constructor({ title, detail, code }) {
    super(detail);
    Object.assign(this, { title, code });
  }
}

/** The response, after asking for a key as often as the server refuses one. Throws a `Problem`. */
export async function call(path, init = {}) {
  for (;;) {
    const response = await send(path, init);
    if (response.ok) return response;
    const problem = await problemIn(response);
    const reason = apiKey() ? "The server refused that key." : "This server needs an API key.";
    if (response.status !== 401 || !(await askForKey(reason))) throw problem;
  }
}

export async function get(path, signal) {
  return (await call(path, { signal })).json();
}

/** The succeeded job for `{path, file, part, options}`. */
export async function runJob(request, signal) {
  let job = await (await call(request.path, { method: "POST", headers: WAIT, body: bodyOf(request), signal })).json();
  while (job.status === "queued" || job.status === "running") {
    job = await (await call(`jobs/${job.id}`, { headers: WAIT, signal })).json();
  }
  if (job.status === "succeeded") return job;
  throw new Problem(job.error ?? { title: "Canceled", detail: "The job was canceled. Run it again." });
}

export async function exportOf(job, format, chart, signal) {
  const query = new URLSearchParams(chart === undefined ? { format } : { format, chart });
  return (await call(`jobs/${job.id}/result?${query}`, { signal })).blob();
}

function bodyOf({ file, part = "image", options = {} }) {
  const form = new FormData();
  form.append(part, file);
  form.append("options", JSON.stringify(options));
  return form;
}

async function send(path, init) {
  const headers = { ...init.headers, ...(apiKey() && { Authorization: `Bearer ${apiKey()}` }) };
  try {
    return await fetch(path, { ...init, headers, cache: "no-store" });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new Problem({ title: "No answer", detail: "Check that the server runs and that the file is still there." });
  }
}

async function problemIn(response) {
  const body = await response.json().catch(() => null);
  return new Problem(body?.code ? body : { title: `HTTP ${response.status}`, detail: "The request failed. Retry." });
}
