// Search as you type.

/** @import { Context, Page, Passage, RankedHit } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { badge, empty, filter, hitBadges, meta, opener, pager, preview, projectName, whereAndWhen } from "../parts.js";
import { reasons } from "../reasons.js";
import { amend, currentRoute, go, noPane, pageStart } from "../route.js";
import { welcome } from "./welcome.js";

/** Is set while the box holds words that the address does not have yet. */
let typing = 0;

/** The box outlives the results, so that nothing disturbs typing or an input method. */
export function searchBox() {
  const pause = 90;
  const longest = 2000;
  const box = h("input", { id: "query", type: "search", maxlength: longest, autocomplete: "off", placeholder: t("search.placeholder"), "aria-label": t("view.search") });
  const typed = (/** @type {Event} */ event) => {
    clearTimeout(typing);
    typing = window.setTimeout(() => {
      if (event instanceof InputEvent && event.isComposing) return;
      typing = 0;
      if (box.isConnected) amend({ q: box.value, pages: "", ...noPane });
    }, pause);
  };
  box.addEventListener("input", typed);
  box.addEventListener("compositionend", typed);
  return h("div", { class: "search-box", role: "search" }, icon("search"), box, h("kbd", { "aria-hidden": "true" }, "/"));
}

/** Follows the address when that changes by other means, such as the back button. */
export function syncSearchBox() {
  const box = document.getElementById("query");
  const { q = "" } = currentRoute().params;
  if (box instanceof HTMLInputElement && !typing && box.value !== q) box.value = q;
}

/** @param {RankedHit} hit */
function highlighted({ text, matches }) {
  const marked = matches.flatMap(([start, end], i) => [text.slice(matches[i - 1]?.[1] ?? 0, start), h("mark", {}, text.slice(start, end))]);
  return [...marked, text.slice(matches.at(-1)?.[1] ?? 0)];
}

/**
 * @param {RankedHit} hit
 * @param {boolean} given
 */
function result(hit, given) {
  const through = (hit.through ?? []).map((pair) => t("search.through", pair));
  return h(
    "li",
    { class: given ? "card row given" : "card row" },
    opener(hit, h("p", { class: "text" }, highlighted(hit)), meta(given && badge(t("search.given"), "given"), hitBadges(hit), whereAndWhen(hit), through)),
    hit.features && hit.features.length > 0 && reasons(hit.id, hit.score, hit.features),
  );
}

/** @param {Context} context */
async function beforeTyping({ overview, signal }) {
  const shown = 6;
  /** @type {Page<Passage>} */
  const { items } = await get("timeline", {}, signal);
  if (items.length === 0) return overview.passages === 0 ? welcome() : empty("search", "search.start");
  const row = (/** @type {Passage} */ p) => h("li", { class: "card row" }, opener(p, preview(p.text), meta(hitBadges(p), whereAndWhen(p))));
  return h("section", {}, h("p", { class: "note" }, t("search.start.hint")), h("h2", { class: "label" }, t("search.latest")), h("ol", { class: "rows" }, items.slice(0, shown).map(row)));
}

/** @param {Context} context */
export async function search(context) {
  const { params, overview, signal } = context;
  const { q = "", retired } = params;
  if (!q.trim()) return h("div", {}, await beforeTyping(context));
  /** @type {Page<RankedHit>} */
  const { items, next } = await get("search", { q, project: params.project, retired, from: pageStart(params) }, signal);
  // A prompt always comes from one project. With none chosen, it is taken to be that of the best hit that has one.
  const project = params.project ?? items.slice(0, 3).find((hit) => hit.project)?.project;
  /** @type {RankedHit[]} */
  const given = items.length && !params.pages ? (await get("recall", { q, project }, signal)).items : [];
  const hits = [...items, ...given.filter(({ id }) => !items.some((hit) => hit.id === id))];
  const verdict = t(given.length ? "search.injects" : "search.silent", { n: given.length, where: project ? t("search.in", { project: projectName(project) ?? "" }) : "" });
  return h(
    "div",
    {},
    h(
      "div",
      { class: "toolbar" },
      h("p", { class: "note", role: "status" }, items.length > 0 && !params.pages && [verdict, overview.judge && ` ${t("search.judge")}`]),
      overview.projects.length > 0 && filter("project", params.project, overview.projects),
      h("label", { class: "check" }, h("input", { type: "checkbox", name: "retired", checked: Boolean(retired), "data-key": "retired", change: () => go({ retired: retired ? "" : "1", pages: "" }) }), t("search.retired")),
    ),
    hits.length ? h("ol", { class: "rows" }, hits.map((hit) => result(hit, given.some(({ id }) => id === hit.id)))) : empty("search", "search.none"),
    pager(params, next),
  );
}
