// A record or passage with its history and all that can be done to it.

/** @import { Inspection, Passage, Step } from "./types.js" */

import { change, purge, write } from "./actions.js";
import { h } from "./dom.js";
import { formatTime, t, term } from "./language.js";
import { meta, projectName, recordBadges } from "./parts.js";
import { hrefOf } from "./route.js";

/**
 * @param {string} verb
 * @param {string} id
 * @param {() => unknown} click
 */
function button(verb, id, click = () => change(verb, { id }), look = "") {
  // An action and its opposite share a key, so the focus stays on the button when one replaces the other.
  const key = { unpin: "pin", restore: "forget" }[verb] ?? verb;
  return h("button", { type: "button", class: `button ${look}`, "data-action": verb, "data-key": `${key} ${id}`, click }, t(`action.${verb}`));
}

/** @param {{id: string, quote: string, status: string, type?: string, pinned?: boolean}} subject */
function buttons(subject) {
  const { id, status, type, pinned } = subject;
  const whileActive = [
    type === "proposal" && button("accept", id, undefined, "solid"),
    button("correct", id, () => write("correct", subject)),
    button(pinned ? "unpin" : "pin", id),
    button("forget", id),
  ];
  return h("div", { class: "buttons" }, status === "active" ? whileActive : status && button("restore", id), button("purge", id, () => purge(id), "danger"));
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

/** @param {Inspection} record */
function conflict({ id, conflicts = [], history }) {
  const rival = (/** @type {string} */ other) => h("p", {}, h("a", { href: hrefOf({ id: other }) }, history.find((step) => step.other === other)?.other_quote ?? other));
  return h(
    "div",
    { class: "conflict" },
    h("strong", {}, t("conflict.title")),
    conflicts.map(rival),
    h("div", { class: "buttons" }, button("settle", id), button("both", id, () => change("settle", { id, both: true }))),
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
export function passageCard({ id, text, role, records }) {
  // A tool's output is never recalled, so there is nothing to steer.
  const status = role === "tool" || records?.some((record) => record.status !== "active") ? "" : "active";
  return h("article", { class: "subject" }, meta(t("passage.whole"), h("code", {}, id)), buttons({ id, quote: text, status }));
}
