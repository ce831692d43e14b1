// The queue of what may need putting right. Each card takes one key.

/** @import { Context, Doubt, Hit } from "../types.js" */

import { change, write } from "../actions.js";
import { get } from "../api.js";
import { button } from "../buttons.js";
import { h } from "../dom.js";
import { formatDay, t } from "../language.js";
import { empty, meta, opener, preview, projectName } from "../parts.js";

/**
 * Returns what can be done about a doubt: its key, the name of its button, and the change.
 * @param {Doubt} doubt
 * @returns {[string, string, () => unknown][]}
 */
function choices({ why, records }) {
  const ids = records.map(({ id }) => id);
  if (why === "doubtful") {
    return [
      ["y", "keep", () => change("keep", ...ids)],
      ["f", "forget", () => change("forget", ...ids)],
      ["c", "correct", () => write("correct", { id: ids[0], quote: records[0].text })],
      ["p", "pin", () => change("pin", ...ids)],
    ];
  }
  const isConflict = records[1].conflicts?.includes(ids[0]);
  return [
    why === "duplicate" ? ["m", "merge", () => change("merge", ...ids.toReversed())] : ["r", "replace", () => change("replace", ...ids)],
    ["y", "both", () => (isConflict ? change("both", ids[1]) : change("keep", ...ids))],
    ["f", "forgetLater", () => change("forget", ids[0])],
  ];
}

/**
 * @param {Doubt} doubt
 * @param {number} place
 */
function card(doubt, place) {
  const { why, records } = doubt;
  const side = (/** @type {Hit} */ hit, /** @type {number} */ i) =>
    opener({ id: hit.id }, preview(hit.text), meta(records.length > 1 && h("strong", {}, t(i ? "review.earlier" : "review.later")), projectName(hit.project) ?? t("everywhere"), hit.time && formatDay(hit.time)));
  const buttons = choices(doubt).map(([key, verb, click]) => {
    const made = button(verb, records[0].id, click);
    made.setAttribute("aria-keyshortcuts", key);
    made.append(h("kbd", { "aria-hidden": "true" }, key));
    return made;
  });
  // Its key is its place, so that the focus passes to the next when it is settled.
  return h("li", { class: "card doubt", tabindex: 0, "data-key": `doubt ${place}` }, h("h2", { class: "label" }, t(`review.${why}`)), records.map(side), h("div", { class: "buttons" }, buttons));
}

/** @param {Context} context */
export async function review({ signal }) {
  /** @type {Doubt[]} */
  const doubts = await get("review", {}, signal);
  return doubts.length ? h("ol", { class: "rows" }, doubts.map(card)) : empty("review", "review.none");
}
