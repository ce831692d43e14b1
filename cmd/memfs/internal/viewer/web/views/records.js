// The records: counting them, narrowing them, and acting on many at once.

/** @import { Context, MemoryRecord, RecordPage } from "../types.js" */

import { confirmChange, consolidate } from "../actions.js";
import { get } from "../api.js";
import { button } from "../buttons.js";
import { toast } from "../dialog.js";
import { h } from "../dom.js";
import { formatDay, t, term } from "../language.js";
import { empty, filter, meta, opener, pager, placeName, problem, projectFilter, projectName, recordBadges, tabs } from "../parts.js";
import { amend, go, noPane, pageStart, refresh } from "../route.js";

/** @type {Map<string, MemoryRecord>} The choice lasts across pages and filters. */
const chosen = new Map();

/** @param {MemoryRecord[]} records */
function choose(records) {
  chosen.clear();
  for (const record of records) chosen.set(record.id, record);
  refresh();
}

/** @param {MemoryRecord} record */
function row(record) {
  const { id, quote, status, project, event_time: time } = record;
  const toggle = () => {
    if (!chosen.delete(id)) chosen.set(id, record);
    refresh();
  };
  return h(
    "li",
    { class: `card row choosable ${status}` },
    h("input", { type: "checkbox", checked: chosen.has(id), "aria-label": t("records.choose", { quote }), "data-key": `choose ${id}`, change: toggle }),
    opener({ id }, h("p", { class: "text" }, quote), meta(recordBadges(record), placeName(record), projectName(project), time && formatDay(time))),
  );
}

/** Each button acts on those of the chosen that it can, and its dialog lists them. */
function choiceBar() {
  const all = [...chosen.values()];
  const active = all.filter(({ status }) => status === "active");
  const subjects = {
    merge: active.length > 1 ? active : [],
    pin: active.filter(({ pinned }) => !pinned),
    unpin: active.filter(({ pinned }) => pinned),
    move: active,
    forget: active,
    restore: all.filter(({ status }) => status !== "active"),
  };
  const buttons = Object.entries(subjects).map(([verb, own]) => own.length > 0 && button(verb, verb, () => confirmChange(verb, own, () => choose([]))));
  const cancel = h("button", { type: "button", class: "button quiet", click: () => choose([]) }, t("cancel"));
  return h("div", { class: "choice" }, h("span", {}, t("records.chosen", { n: chosen.size })), buttons, cancel);
}

/** @param {string | undefined} words */
function wordsFilter(words) {
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "search", name: "q", value: words, placeholder: t("records.words"), "aria-label": t("records.words"), "data-key": "words",
    change: () => go({ q: box.value, pages: "", ...noPane }),
  });
  return box;
}

/** @param {Context} context */
export async function records({ params, overview, signal }) {
  const { standing = "active", project, type, q, pages } = params;
  const wanted = { standing: standing === "all" ? "" : standing, project, type, q };
  /** @type {RecordPage} */
  const { items, next, total, rough } = await get("records", { ...wanted, from: pageStart(params) }, signal);
  if (items.length === 0 && pages) amend({ pages: pages.split(".").slice(0, -1).join(".") }); // its last record has gone
  const chooseAll = () => get("records", { ...wanted, every: 1 }).then((page) => choose(page.items), (error) => toast(problem(error)));
  const narrowed = project || type || q || standing !== "all";
  const count = h("p", { class: "note", role: "status" }, t(rough ? "records.about" : "records.count", { n: total }));
  return h(
    "div",
    {},
    tabs("standing", standing, ["active", "conflict", "pinned", "superseded", "forgotten", "all"]),
    h("div", { class: "toolbar" }, wordsFilter(q), projectFilter(project, { global: true }), filter("type", type, overview.types, (name) => term("type", name))),
    h("div", { class: "toolbar" }, count, total > 0 && button("chooseAll", "all", chooseAll), button("consolidate", "all", consolidate)),
    items.length ? h("ol", { class: "rows" }, items.map(row)) : empty("records", narrowed && (await hasAny(signal)) ? "filtered" : "records.none"),
    pager(params, next),
    chosen.size > 0 && choiceBar(),
  );
}

/** @param {AbortSignal} signal */
async function hasAny(signal) {
  return (await get("records", {}, signal)).total > 0;
}
