// Numbers and dates as people type them, and as the result holds them.

import { Problem } from "../api.js";

const DAY_MS = 86_400_000;
const LEAP_YEAR = "2000"; // stands in where no year is printed
const POWERS = { k: 3, K: 3, M: 6, G: 9, B: 9, bn: 9, T: 12 };
const NUMBER = /^([+-]?)\p{Sc}?([\d.,]*\d\.?)(?:[eE]([+-]?\d+))?(k|K|M|G|B|bn|T)?[%\p{Sc}]?$/u;
const DATE = /^\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?)?)?$/;

export function refusal(detail) {
  return new Problem({ title: "Not changed", detail });
}

/** Takes `1,000`, `1 000`, `1,5`, `1.000,5`, `1k`, `2.5M`, `$3`, `12%` and `1e-3`. */
export function numberIn(text) {
  const [, sign, digits, exponent = 0, suffix] = NUMBER.exec(text.replace(/[\s'’]/g, "").replace(/[−–]/g, "-")) ?? [];
  const value = digits ? Number(`${sign}${withPoint(digits)}e${Number(exponent) + (POWERS[suffix] ?? 0)}`) : NaN;
  if (!Number.isFinite(value)) throw refusal(`“${text}” is not a number. Type one such as 12.5, 1,000 or 1k.`);
  return value;
}

function withPoint(digits) {
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) return digits.replaceAll(",", "");
  if (/^[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(digits)) return digits.replaceAll(".", "").replace(",", ".");
  return digits.replace(",", ".");
}

export function dateIn(text) {
  const iso = text.replace(" ", "T").replace(/^\d{4}$/, "$&-01").replace(/^\d:/, "0$&");
  if (Number.isNaN(daysOf(iso))) throw refusal(`“${text}” is not a date or time. Type one such as 2020-03-01, 2020-03 or 12:35.`);
  return iso;
}

/** What `text` means on an axis. */
export function valueIn(text, { scale, ticks }) {
  if (scale === "category") return text || null;
  const dated = scale === "time" || (scale === "uneven" && typeof ticks[0]?.value === "string");
  return dated ? dateIn(text) : numberIn(text);
}

/** NaN for what is no date. */
export function daysOf(iso) {
  const full = String(iso).replace(/^--/, `${LEAP_YEAR}-`).replace(/^\d\d:/, `${LEAP_YEAR}-01-01T$&`);
  const time = DATE.test(full) ? Date.parse(full.includes("T") ? `${full}Z` : full) : NaN;
  const exists = !Number.isNaN(time) && new Date(time).toISOString().startsWith(full.slice(0, 10)); // not 30 February
  return exists ? time / DAY_MS : NaN;
}

/** In the calendar of the date `like`, and no finer than a pixel of `worth` days supports. */
export function isoOf(days, like, worth) {
  const text = (shift) => new Date(1000 * Math.round((days + shift) * 86_400)).toISOString();
  if (/^\d\d:/.test(like)) return text(0).slice(11, 19);
  const month = text(15).slice(0, 7);
  if (/^\d{4}-\d\d$/.test(like) && Math.abs(daysOf(month) - days) <= Math.max(worth, 0.5)) return month;
  const whole = worth > 1 / 8 || Math.abs(days - Math.round(days)) < worth / 2;
  const iso = whole ? text(0.5).slice(0, 10) : text(0).slice(0, 19);
  return like.startsWith("--") ? `-${iso.slice(4)}` : iso;
}

/** To about a tenth of a pixel, but to no fewer digits than the number `like` has. */
export function rounded(value, worth, like = 0) {
  const places = Math.ceil(-Math.log10(worth / 3));
  const needed = Math.floor(Math.log10(Math.abs(value))) + 1 + places;
  const had = like && typeof like === "number" ? like.toExponential().replace(/e.*|\D/g, "").length : 0;
  const digits = Math.min(15, Math.max(needed, had));
  return digits > 0 && Math.abs(value) > worth / 1e4 ? Number(value.toPrecision(digits)) : 0;
}
