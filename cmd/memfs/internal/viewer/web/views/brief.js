// What a new session in a project will be told, and what did not fit.

/** @import { Brief, BriefItem, Context } from "../types.js" */

import { get } from "../api.js";
import { steering } from "../buttons.js";
import { h } from "../dom.js";
import { formatDay, t } from "../language.js";
import { badge, empty, meta, opener, preview, projectFilter, projectName } from "../parts.js";
import { welcome } from "./welcome.js";

/** @param {BriefItem} item */
function row({ id, text, tokens, record, sources }) {
  const subject = record ?? (sources?.length === 1 ? { id: sources[0], quote: text } : undefined);
  const facts = [record?.pinned && badge(t("standing.pinned"), "good"), record && (projectName(record.project) ?? t("everywhere")), record?.event_time && formatDay(record.event_time)];
  const content = [preview(text), meta(facts, t("tokens", { n: tokens }))];
  return h(
    "li",
    { class: "told" },
    record || sources ? opener({ id: sources?.[0] ?? id }, content) : h("div", { class: "opener" }, content),
    subject && h("div", { class: "buttons" }, steering(subject, "quiet")),
  );
}

/**
 * @param {string} title
 * @param {string} note
 * @param {BriefItem[]} items
 */
function section(title, note, items) {
  return h("section", { class: "card part" }, h("div", { class: "toolbar" }, h("h2", {}, title), h("span", { class: "note end" }, note)), h("ul", {}, items.map(row)));
}

/** @param {Context} context */
export async function brief({ params, overview, signal }) {
  const project = params.project ?? overview.projects[0];
  /** @type {Brief} */
  const { items, left, omitted, tokens, budget, text } = await get("brief", { project: project === "*" ? "" : project }, signal);
  const parts = [...Map.groupBy(items, (item) => item.section)].map(([name, own]) =>
    section(t(`section.${name}`), t("tokens", { n: own.reduce((sum, item) => sum + item.tokens, 0) }), own),
  );
  const picker = projectFilter(project, { global: true });
  picker.options[0].remove(); // a session is never in all projects
  picker.options[0].text = t("brief.outside");
  const gauge = h("label", { class: "gauge end" }, t("brief.tokens", { tokens, budget }), h("progress", { value: tokens, max: budget }));
  return h(
    "div",
    { class: "stack" },
    !overview.connected && welcome(overview.passages === 0),
    (items.length > 0 || overview.projects.length > 0) && h("div", { class: "toolbar" }, overview.projects.length > 0 && picker, items.length > 0 && gauge),
    items.length > 0 ? parts : overview.connected && empty("brief", "brief.none"),
    omitted > 0 && h("div", { class: "left" }, section(t("brief.left", { n: omitted }), t("brief.left.hint"), left)),
    items.length > 0 && h("details", { "data-key": "text" }, h("summary", { "data-key": "summary text" }, t("brief.text")), h("pre", {}, text)),
  );
}
