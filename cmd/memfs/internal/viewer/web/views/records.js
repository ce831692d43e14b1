// The records, and choosing some to merge.

/** @import { Context, MemoryRecord, Page } from "../types.js" */

import { consolidate, merge } from "../actions.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { formatDay, t, term } from "../language.js";
import { empty, filter, meta, opener, pager, placeName, projectName, recordBadges, tabs } from "../parts.js";
import { pageStart, refresh } from "../route.js";

/** @type {Map<string, MemoryRecord>} The choice lasts across pages and filters. */
const chosen = new Map();

function clearChoice() {
  chosen.clear();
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
    h("input", { type: "checkbox", checked: chosen.has(id), disabled: status !== "active" && !chosen.has(id), "aria-label": t("records.choose", { quote }), "data-key": `choose ${id}`, change: toggle }),
    opener({ id }, h("p", { class: "text" }, quote), meta(recordBadges(record), placeName(record), projectName(project), time && formatDay(time))),
  );
}

function choiceBar() {
  return h(
    "div",
    { class: "choice" },
    h("span", {}, t("records.chosen", { n: chosen.size })),
    h("button", { type: "button", class: "button", click: clearChoice }, t("cancel")),
    h("button", { type: "button", class: "button solid", disabled: chosen.size < 2, "data-action": "merge", "data-key": "merge", click: () => merge([...chosen.values()], clearChoice) }, t("action.merge")),
  );
}

/** @param {Context} context */
export async function records({ params, overview, signal }) {
  const { standing = "active", project, type } = params;
  /** @type {Page<MemoryRecord>} */
  const { items, next } = await get("records", { standing: standing === "all" ? "" : standing, project, type, from: pageStart(params) }, signal);
  const narrowed = project || type || !["active", "all"].includes(standing);
  return h(
    "div",
    {},
    tabs("standing", standing, ["active", "conflict", "pinned", "superseded", "forgotten", "all"]),
    h(
      "div",
      { class: "toolbar" },
      filter("project", project, overview.projects),
      filter("type", type, overview.types, (name) => term("type", name)),
      h("button", { type: "button", class: "button end", "data-action": "consolidate", "data-key": "consolidate", click: consolidate }, t("action.consolidate")),
    ),
    items.length ? h("ol", { class: "rows" }, items.map(row)) : empty("records", narrowed ? "filtered" : "records.none"),
    pager(params, next),
    chosen.size > 0 && choiceBar(),
  );
}
