// The recent sessions, and where their work stands.

/** @import { Context, Hit, Page, Tasks } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { formatTime, t, term } from "../language.js";
import { empty, meta, pager, preview, projectName } from "../parts.js";
import { pageStart } from "../route.js";

/** @param {Tasks} state */
export function taskLists({ progress, blockers, todos, closed }) {
  const lists = Object.entries({ blockers, todos, progress, closed: closed.map(({ text, how }) => `${text} (${term("closed", how)})`) }).filter(([, entries]) => entries.length);
  const list = (/** @type {[string, string[]]} */ [name, entries]) =>
    h("div", { class: name }, h("p", { class: "label" }, t(`tasks.${name}`)), h("ul", { class: "bullets" }, entries.map((entry) => h("li", {}, entry))));
  return lists.length > 0 && h("div", { class: "columns" }, lists.map(list));
}

/** @param {Tasks & {session: string, last: Hit}} state */
function card(state) {
  const { session, last, goal } = state;
  const about = meta(projectName(last.project), t("session", { name: session.slice(0, 8) }), formatTime(last.time));
  const link = h("a", { class: "opener", href: `#/session?${new URLSearchParams({ session })}`, "data-key": session }, goal ? h("h2", {}, goal) : preview(last.text), about);
  return h("li", { class: "card row" }, link, taskLists(state));
}

/** @param {Context} context */
export async function sessions({ params, signal }) {
  /** @type {Page<Tasks & {session: string, last: Hit}>} */
  const { items, next } = await get("sessions", { from: pageStart(params) }, signal);
  return h("div", {}, items.length ? h("ol", { class: "rows" }, items.map(card)) : empty("sessions", "sessions.none"), pager(params, next));
}
