// The buttons that act on a record or a passage.

/** @import { Subject } from "./types.js" */

import { change, confirmChange, write } from "./actions.js";
import { h } from "./dom.js";
import { t } from "./language.js";

/**
 * @param {string} verb
 * @param {string} id
 * @param {() => unknown} click
 */
export function button(verb, id, click = () => change(verb, id), look = "") {
  // An action and its opposite share a key, so the focus stays on the button when one replaces the other.
  const key = { unpin: "pin", restore: "forget" }[verb] ?? verb;
  return h("button", { type: "button", class: `button ${look}`, "data-action": verb, "data-key": `${key} ${id}`, click }, t(`action.${verb}`));
}

/**
 * Returns the four for something that holds.
 * @param {Subject} subject
 */
export function steering(subject, look = "") {
  const { id, pinned } = subject;
  return [
    button("correct", id, () => write("correct", subject), look),
    button(pinned ? "unpin" : "pin", id, undefined, look),
    button("move", id, () => confirmChange("move", [subject]), look),
    button("forget", id, undefined, look),
  ];
}
