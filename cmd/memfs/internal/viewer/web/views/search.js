// Search as you type.

/** @import { Context, Page, Passage, RankedHit, RecordPage } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { formatTime, t } from "../language.js";
import { badge, empty, hitBadges, meta, opener, pager, preview, projectFilter, projectName, recordBadges, whereAndWhen } from "../parts.js";
import { reasons } from "../reasons.js";
import { amend, currentRoute, go, noPane, pageStart } from "../route.js";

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

/**
 * Returns where a hit's text is shown from: just before the place where the most different words match.
 * @param {RankedHit} hit
 */
function excerptStart({ text, matches }) {
  const reach = 120;
  const lead = 40;
  const variety = (/** @type {number} */ from) => new Set(matches.filter(([start]) => start >= from && start < from + reach).map((match) => text.slice(...match).toLowerCase())).size;
  const best = matches.reduce((so, [start]) => (variety(start) > variety(so) ? start : so), matches[0]?.[0] ?? 0);
  const before = text.slice(0, best);
  if (best < reach && before.split("\n").length < 3) return 0;
  const start = Math.max(before.lastIndexOf("\n") + 1, best - lead);
  return /[\udc00-\udfff]/.test(text[start]) ? start - 1 : start;
}

/** @param {RankedHit} hit */
function highlighted(hit) {
  const from = excerptStart(hit);
  const matches = hit.matches.filter(([start]) => start >= from);
  const marked = matches.flatMap(([start, end], i) => [hit.text.slice(matches[i - 1]?.[1] ?? from, start), h("mark", {}, hit.text.slice(start, end))]);
  return [from > 0 && "… ", ...marked, hit.text.slice(matches.at(-1)?.[1] ?? from)];
}

/**
 * @param {RankedHit} hit
 * @param {boolean} given
 */
function result(hit, given) {
  const through = (hit.through ?? []).map((pair) => t("search.through", pair));
  if (hit.matches.length === 0 && through.length === 0) through.push(t("search.unmarked"));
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
  /** @type {[Page<Passage>, RecordPage]} */
  const [written, records] = await Promise.all([get("timeline", { until: overview.today }, signal), get("records", { standing: "active" }, signal)]);
  const saved = records.items.filter(({ origin }) => origin === "remembered");
  const rows = [
    ...written.items.map((p) => ({ time: p.time, link: opener(p, preview(p.text), meta(hitBadges(p), whereAndWhen(p))) })),
    ...saved.map((r) => ({ time: r.event_time, link: opener({ id: r.id }, preview(r.quote), meta(recordBadges(r), t("saved"), formatTime(r.event_time))) })),
  ];
  if (rows.length === 0) return empty("search", "search.start");
  const latest = rows.sort((a, b) => b.time.localeCompare(a.time)).slice(0, shown).map(({ link }) => h("li", { class: "card row" }, link));
  return h("section", {}, h("p", { class: "note" }, t("search.start.hint")), h("h2", { class: "label" }, t("search.latest")), h("ol", { class: "rows" }, latest));
}

/** @param {string | undefined} day */
function asOf(day) {
  // A year that is still being typed is no date yet.
  const changed = () => !box.value.startsWith("0") && go({ asof: box.value, pages: "", ...noPane });
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "date", name: "asof", value: day, max: "9999-12-31", "data-key": "asof", change: changed });
  return h("label", { class: "check" }, t("search.asof"), box);
}

/** @param {Context} context */
export async function search(context) {
  const { params, overview, signal } = context;
  const { q = "", retired, asof } = params;
  if (!q.trim()) return h("div", {}, await beforeTyping(context));
  /** @type {Page<RankedHit> & {total: number}} */
  const { items, next, total } = await get("search", { q, project: params.project, retired, asof, from: pageStart(params) }, signal);
  // A prompt always comes from one project. With none chosen, it is taken to be that of the best hit that has one.
  const project = params.project ?? items.slice(0, 3).find((hit) => hit.project)?.project;
  /** @type {RankedHit[]} */
  const given = items.length && !asof ? (await get("recall", { q, project }, signal)).items : [];
  const verdict = t(given.length ? "search.injects" : "search.silent", { n: given.length, where: project ? t("search.in", { project: projectName(project) ?? "" }) : "" });
  return h(
    "div",
    {},
    h(
      "div",
      { class: "toolbar" },
      h("p", { class: "note", role: "status" }, items.length > 0 && [t("search.count", { n: total }), !asof && ` ${verdict}`, overview.judge && ` ${t("search.judge")}`]),
      overview.projects.length > 0 && projectFilter(params.project),
      asOf(asof),
      h("label", { class: "check" }, h("input", { type: "checkbox", name: "retired", checked: Boolean(retired), "data-key": "retired", change: () => go({ retired: retired ? "" : "1", pages: "" }) }), t("search.retired")),
    ),
    items.length ? h("ol", { class: "rows" }, items.map((hit) => result(hit, given.some(({ id }) => id === hit.id)))) : empty("search", "search.none"),
    pager(params, next),
  );
}
