// The small pieces that several views share.

/** @import { Hit, MemoryRecord } from "./types.js" */
/** @import { Child } from "./dom.js" */

import { Failure } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { formatTime, t, term } from "./language.js";
import { go, href, hrefOf, noPane } from "./route.js";

/**
 * @param {string} text
 * @param {string} tone
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, tone === "given" && icon("given"), text);
}

/** @param {MemoryRecord} record */
export function recordBadges(record) {
  return [
    badge(term("type", record.type), `type-${record.type}`),
    record.status !== "active" && badge(term("standing", record.status), "retired"),
    record.pinned && badge(t("standing.pinned"), "good"),
    Boolean(record.conflicts?.length) && badge(t("standing.conflict"), "bad"),
    record.ended && badge(t("ended"), "retired"),
  ].filter((node) => node instanceof Node);
}

/** @param {Hit} hit */
export function hitBadges(hit) {
  const all = (hit.records ?? []).flatMap((record) => recordBadges({ ...record, conflicts: hit.conflicts }));
  return all.filter((node, i) => all.findIndex((other) => other.isEqualNode(node)) === i);
}

/** @param {Child[]} facts */
export function meta(...facts) {
  return h("div", { class: "meta" }, facts.flat(2).map((fact) => (fact && typeof fact === "string" ? h("span", {}, fact) : fact)));
}

/** @type {string[]} */
let projects = [];

/** @param {string[]} names All the projects, so that each can be told from the others. */
export function knowProjects(names) {
  projects = names;
}

export const allProjects = () => projects;

/**
 * Returns as much of the end of a project's name as no other has.
 * @param {string | undefined} project
 */
export function projectName(project) {
  const parts = project?.split(/[/\\]/) ?? [];
  const endings = parts.map((_, i) => parts.slice(-1 - i).join("/"));
  return endings.find((ending) => !projects.some((other) => other !== project && other.replaceAll("\\", "/").endsWith(`/${ending}`))) ?? project;
}

/**
 * Shows what stands between backticks in one of the interface's texts as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

/**
 * @param {string} session
 * @param {string} label
 */
export function sessionLink(session, label = t("session", { name: session.slice(0, 8) })) {
  return h("a", { href: `#/session?${new URLSearchParams({ session })}` }, label);
}

/**
 * Names a place briefly: the names of memfs's own logs say nothing to a reader.
 * @param {{path?: string, line?: number}} place
 */
export function placeName({ path, line }) {
  if (!path) return "";
  if (/^records\/.*\.jsonl$/.test(path)) return t("saved");
  if (/^dialogue\/.*\.jsonl$/.test(path)) return t("kind.conversation");
  return line ? `${path}:${line}` : path;
}

/** @param {string} text */
export function preview(text) {
  return h("p", { class: "text" }, text.slice(0, 1200));
}

/** @param {Hit} hit */
export function whereAndWhen(hit) {
  return [placeName(hit), projectName(hit.project), hit.speaker && term("speaker", hit.speaker), hit.time && formatTime(hit.time)];
}

/**
 * Returns a link that opens a passage or record in the pane.
 * @param {{id: string, path?: string, line?: number, words?: string[] | null}} target
 * @param {Child[]} children
 */
export function opener(target, ...children) {
  return h("a", { class: "opener", href: hrefOf(target), "data-key": `open ${target.id} ${target.path} ${target.line}` }, ...children);
}

/**
 * @param {string} name Of the parameter that it sets, and of its strings.
 * @param {string | undefined} value
 * @param {string[]} values
 * @param {(value: string) => string} label
 */
export function filter(name, value, values, label = (text) => text, none = t(`filter.${name}.all`)) {
  const options = [...new Set([...values, ...(value ? [value] : [])])].map((each) => h("option", { value: each, selected: each === value }, label(each)));
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { name, "aria-label": t(`filter.${name}`), "data-key": `filter ${name}`, change: () => go({ [name]: select.value, pages: "", ...noPane }) },
    h("option", { value: "" }, none),
    options,
  );
  return select;
}

/**
 * @param {string | undefined} project
 * @param {{none?: string, global?: boolean}} options What no project is called, and whether what is global can be chosen alone.
 */
export function projectFilter(project, { none, global } = {}) {
  return filter("project", project, global ? ["*", ...projects] : projects, (name) => (name === "*" ? t("global") : (projectName(name) ?? name)), none);
}

/**
 * @param {string} name Of the parameter that it sets, and of its strings.
 * @param {string} current
 * @param {string[]} values
 */
export function tabs(name, current, values) {
  const tab = (/** @type {string} */ value) =>
    h("a", { href: href({ [name]: value, pages: "", ...noPane }), "aria-current": value === current && "true", "data-key": `${name} ${value}` }, term(name, value));
  return h("nav", { class: "tabs", "aria-label": t(`filter.${name}`) }, values.map(tab));
}

/**
 * @param {Record<string, string>} params
 * @param {number} next
 */
export function pager(params, next) {
  const starts = params.pages?.split(".") ?? [];
  if (!next && !starts.length) return null;
  const turn = (/** @type {string} */ way, /** @type {(string | number)[]} */ pages) =>
    h("a", { class: "button", rel: way === "next" ? "next" : "prev", href: href({ pages: pages.join("."), ...noPane }), "data-key": way }, t(`page.${way}`));
  return h(
    "nav",
    { class: "pager", "aria-label": t("page.label") },
    starts.length > 0 && turn("previous", starts.slice(0, -1)),
    h("span", {}, t("page.number", { n: starts.length + 1 })),
    next > 0 && turn("next", [...starts, next]),
  );
}

/**
 * @param {string} view Whose icon is shown.
 * @param {string} key Of a title, with its advice at key.hint.
 */
export function empty(view, key) {
  return h("div", { class: "empty" }, icon(view), h("h2", {}, t(key)), h("p", {}, withCode(t(`${key}.hint`))));
}

/** @param {unknown} error */
export function problem(error) {
  const hint = error instanceof Failure && error.hint;
  return h("div", { class: "problem", role: "alert" }, h("strong", {}, error instanceof Error ? error.message : String(error)), hint && h("p", {}, withCode(hint)));
}

/**
 * @param {string} label
 * @param {string} value
 */
export function figure(label, value) {
  return h("div", { class: "card" }, h("dt", { class: "label" }, label), h("dd", {}, value));
}
