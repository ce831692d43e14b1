// The interface's words, from strings/, and dates and numbers in the same language.

import { preference } from "./preferences.js";

export let language = "en";

/** @type {Map<string, string>} */
let strings = new Map();

/** @type {[RegExp, string][]} What the server says, with its translation. The longest come first. */
let messages = [];

/** @type {(name: string) => Promise<[string, string][]>} */
const table = async (name) => Object.entries(await (await fetch(`strings/${name}.json`)).json());

/**
 * Turns one of Go's formats into a pattern with a group for each value.
 * @param {string} format
 */
function patternOf(format) {
  const source = format.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/%(\\\.\d)?[a-z]/g, "(.+?)");
  return new RegExp(source.replace(/^\(/, "^(").replace(/\)$/, (end) => (format.endsWith(")") ? end : ")$")), "s");
}

/**
 * Translates a message of the server's, which may be several joined.
 * @param {string} message
 */
export function said(message) {
  return messages.reduce((text, [pattern, translation]) => text.replace(pattern, translation), message);
}

export async function loadLanguage() {
  language = (preference("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";
  const [own, servers] = await Promise.all([table(language), language === "zh" ? table("zh.server") : []]);
  strings = new Map(own);
  messages = servers.sort(([a], [b]) => b.length - a.length).map(([format, translation]) => [patternOf(format), translation]);
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
}

/**
 * Returns a string with its {names} filled in. Where n is 1, "key.one" is preferred.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  const pattern = (values.n === 1 && strings.get(`${key}.one`)) || (strings.get(key) ?? key);
  return pattern.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");
}

/**
 * Translates a value from the server. One that is not known here stays as it is.
 * @param {string} group
 * @param {string} value
 */
export function term(group, value) {
  return strings.get(`${group}.${value}`) ?? value;
}

/**
 * Shows the day of a stamp as it was written, whatever the browser's time zone.
 * @param {string} stamp
 * @param {Intl.DateTimeFormatOptions} options
 */
export function formatDay(stamp, options = { dateStyle: "medium" }) {
  const day = new Date(stamp.slice(0, 10));
  return Number.isNaN(day.getTime()) ? stamp : day.toLocaleDateString(language, { ...options, timeZone: "UTC" });
}

/** @param {string} stamp */
export function formatClock(stamp) {
  return stamp.slice(11, 16);
}

/** @param {string} stamp */
export function formatTime(stamp) {
  return `${formatDay(stamp)} ${formatClock(stamp)}`.trim();
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {number} value */
export function formatSigned(value) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}
