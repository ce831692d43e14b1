// The folder's health, who writes to it, and what the judge has cost.

/** @import { Context, Finding, Health, Page } from "../types.js" */
/** @import { Child } from "../dom.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { formatBytes, formatTime, language, said, t, term } from "../language.js";
import { badge, figure, meta, pager, problem, withCode } from "../parts.js";
import { pageStart } from "../route.js";

/**
 * @param {string} name
 * @param {Child[]} children
 */
const panel = (name, ...children) => h("section", { class: "card panel" }, h("h2", {}, t(`health.${name}`)), ...children);

/** @param {string} key */
const note = (key) => h("p", { class: "note" }, withCode(t(key)));

/** @param {Finding} finding */
function findingRow({ level, subject, message, fix }) {
  const tone = { ok: "good", warning: "warn", broken: "bad" }[level];
  return h("li", {}, badge(term("level", level), tone), h("div", {}, h("strong", {}, term("subject", subject)), " ", said(message), fix && h("p", { class: "note" }, withCode(said(fix)))));
}

/** @param {Health["judge"]} judge */
function spending({ enabled, calls, spent_usd: spent, daily_calls: mostCalls, daily_usd: mostSpent, error }) {
  if (!enabled) return note("health.judge.off");
  const gauge = (/** @type {string} */ label, /** @type {number} */ value, /** @type {number} */ max) => h("label", { class: "gauge" }, label, h("progress", { value, max }));
  return [
    gauge(t("health.judge.spent", { spent: spent.toFixed(4), limit: mostSpent.toFixed(2) }), spent, mostSpent),
    gauge(t("health.judge.calls", { calls, limit: mostCalls }), calls, mostCalls),
    error && h("p", { class: "problem" }, said(error)),
  ];
}

/** @type {Page<Finding> | undefined} The last findings stay up while the checks run again. */
let known;

/**
 * Returns the panel at once, and fills it when the checks are done.
 * @param {Context} context
 * @param {Finding[]} failures
 */
function findings({ params }, failures) {
  const list = () => (known ? h("div", {}, h("ul", {}, [...failures, ...known.items].map(findingRow)), pager(params, known.next)) : note("health.running"));
  const show = (/** @type {HTMLElement} */ content) => document.getElementById("findings")?.replaceChildren(content);
  get("doctor", { from: pageStart(params) }).then(
    (page) => {
      known = page;
      show(list());
    },
    (error) => show(problem(error)),
  );
  return panel("findings", h("div", { id: "findings" }, list()));
}

/** @param {Context} context */
export async function health(context) {
  /** @type {Health} */
  const { failures, stats, writers, judge, checks } = await get("health", {}, context.signal);
  const writerRows = (writers ?? []).map(({ name, own, files, bytes, last }) =>
    h("li", {}, h("code", {}, name), meta(own && badge(t("health.own"), "good"), t("files", { n: files }), formatBytes(bytes), formatTime(last))),
  );
  const checkRows = (checks ?? []).flatMap(({ time, violations }) => violations.map(({ check, message }) => h("li", {}, badge(check, "warn"), h("div", {}, message, meta(formatTime(time))))));
  return h(
    "div",
    { class: "stack" },
    h(
      "dl",
      { class: "figures" },
      figure(t("health.files"), stats.files.toLocaleString(language)),
      figure(t("health.passages"), stats.passages.toLocaleString(language)),
      figure(t("health.text"), formatBytes(stats.text_bytes)),
      figure(t("health.index"), formatBytes(stats.index_bytes)),
    ),
    findings(context, failures),
    panel("writers", writerRows.length ? h("ul", {}, writerRows) : note("health.writers.none")),
    panel("judge", spending(judge)),
    checkRows.length > 0 && panel("checks", h("ul", {}, checkRows)),
  );
}
