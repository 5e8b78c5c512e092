// Calls the public API. Paths are relative, so the page also works under a proxy's prefix.

import { apiKey, askForKey } from "./key.js";

const WAIT = { Prefer: "wait=30" };

export class Problem extends Error {
  constructor({ title, detail, code, status }) {
    super(detail);
    Object.assign(this, { title, code, status });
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

export async function getBlob(path, signal) {
  return (await call(path, { signal })).blob();
}

/** Every entry of a list that comes by cursor. `key` names the list in each answer. */
export async function getAll(path, key, query, signal) {
  const all = [];
  for (let from = {}; from; ) {
    const page = await get(`${path}?${new URLSearchParams({ limit: 1000, ...query, ...from })}`, signal);
    all.push(...page[key]);
    from = page.next_cursor && { cursor: page.next_cursor };
  }
  return all;
}

/** The job or batch that `{path, file, part, options}` creates. `file` may be a list. */
export async function submit({ path, file, part = "image", options = {} }, signal, headers = {}) {
  const body = new FormData();
  for (const each of [file].flat()) body.append(part, each);
  body.append("options", JSON.stringify(options));
  return (await call(path, { method: "POST", headers, body, signal })).json();
}

export function isLive({ status }) {
  return status === "queued" || status === "running";
}

/** `{job, etag}`, once the job has ended. */
export async function endedJob(id, signal) {
  for (;;) {
    const response = await call(`jobs/${encodeURIComponent(id)}`, { headers: WAIT, signal });
    const job = await response.json();
    if (!isLive(job)) return { job, etag: response.headers.get("ETag") };
  }
}

/** Why a job that has ended has no result, or null. */
export function failureOf(job) {
  if (job.status === "succeeded") return null;
  return new Problem(job.error ?? { title: "Canceled", detail: "The job was canceled. Open the file again." });
}

/** The result of a job that nothing needs afterwards, so it is deleted. */
export async function resultOf(request, signal) {
  const sent = await submit(request, signal, WAIT);
  try {
    const job = isLive(sent) ? (await endedJob(sent.id, signal)).job : sent;
    if (failureOf(job)) throw failureOf(job);
    return job.result;
  } finally {
    await call(`jobs/${sent.id}`, { method: "DELETE" });
  }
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
