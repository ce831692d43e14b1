// Where the work of recent sessions stands.

/** @import { Context, Page, Tasks } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { formatTime, t, term } from "../language.js";
import { empty, meta, opener, pager, projectName } from "../parts.js";
import { pageStart } from "../route.js";

/** @param {Tasks} state */
function card({ session, last, goal, progress, blockers, todos, closed }) {
  const lists = Object.entries({ blockers, todos, progress, closed: closed.map(({ text, how }) => `${text} (${term("closed", how)})`) }).filter(([, entries]) => entries.length);
  const list = (/** @type {[string, string[]]} */ [name, entries]) =>
    h("section", { class: name }, h("h3", { class: "label" }, t(`tasks.${name}`)), h("ul", { class: "bullets" }, entries.map((entry) => h("li", {}, entry))));
  const stated = Boolean(goal) || lists.length > 0;
  return h(
    "li",
    { class: stated ? "card row task" : "card row" },
    opener(last, stated ? h("h2", {}, goal || t("tasks.nogoal")) : h("p", { class: "text" }, last.text), meta(projectName(last.project), t("session", { name: session.slice(0, 8) }), formatTime(last.time), !stated && t("tasks.unstated"))),
    lists.length > 0 && h("div", { class: "columns" }, lists.map(list)),
  );
}

/** @param {Context} context */
export async function tasks({ params, signal }) {
  /** @type {Page<Tasks>} */
  const { items, next } = await get("tasks", { from: pageStart(params) }, signal);
  return h("div", {}, items.length ? h("ol", { class: "rows" }, items.map(card)) : empty("tasks", "tasks.none"), pager(params, next));
}
