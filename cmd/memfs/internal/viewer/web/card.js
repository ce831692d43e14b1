// A record or passage with its history and all that can be done to it.

/** @import { Inspection, Passage, Step, Subject } from "./types.js" */

import { change, purge } from "./actions.js";
import { button, steering } from "./buttons.js";
import { h } from "./dom.js";
import { formatTime, t, term } from "./language.js";
import { meta, projectName, recordBadges } from "./parts.js";
import { hrefOf } from "./route.js";

/** @param {Subject & {status: string, type?: string}} subject */
function buttons(subject) {
  const { id, status, type } = subject;
  const whileActive = [type === "proposal" && button("accept", id, undefined, "solid"), ...steering(subject)];
  return h("div", { class: "buttons" }, status === "active" ? whileActive : status && button("restore", id), button("purge", id, () => purge({ ids: [id] }), "danger"));
}

/** @param {Step} step */
function historyStep({ time, what, other, other_quote: quote, outward, undone }) {
  const relation = what === "supersede" && other ? (outward ? "supersedes" : "superseded_by") : what;
  return h(
    "li",
    {},
    meta(h("strong", {}, term("step", relation)), time && formatTime(time), undone && t("step.undone")),
    other && quote && h("a", { href: hrefOf({ id: other }) }, quote),
  );
}

/**
 * Each side has its own button, beside its own words.
 * @param {Inspection} record
 */
function conflict({ id, quote, conflicts = [], history }) {
  const side = (/** @type {string} */ own, /** @type {string} */ words) => h("div", { class: "rival" }, h("a", { href: hrefOf({ id: own }) }, words), button("settle", own));
  return h(
    "div",
    { class: "conflict" },
    h("strong", {}, t("conflict.title")),
    side(id, quote),
    conflicts.map((other) => side(other, history.find((step) => step.other === other)?.other_quote ?? other)),
    h("div", { class: "buttons" }, button("both", id, () => change("both", id))),
  );
}

/** @param {Inspection} record */
export function recordCard(record) {
  const steps = record.history.toSorted((a, b) => a.time.slice(0, 19).localeCompare(b.time.slice(0, 19))).slice(-50);
  return h(
    "article",
    { class: `subject ${record.status}` },
    meta(recordBadges(record), projectName(record.project) ?? t("everywhere"), record.tags?.map((tag) => `#${tag}`), h("code", {}, record.id)),
    h("p", { class: "quote" }, record.quote),
    Boolean(record.conflicts?.length) && conflict(record),
    buttons(record),
    steps.length > 1 && h("ol", { class: "history", "aria-label": t("history") }, steps.map(historyStep)),
  );
}

/** @param {Passage} passage */
export function passageCard({ id, text, role, records, project }) {
  // A tool's output is never recalled, so there is nothing to steer.
  const status = role === "tool" || records?.some((record) => record.status !== "active") ? "" : "active";
  return h("article", { class: "subject" }, meta(t("passage.whole"), h("code", {}, id)), h("p", { class: "quote text" }, text), buttons({ id, quote: text, status, project }));
}
