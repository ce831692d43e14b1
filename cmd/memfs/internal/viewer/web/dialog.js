// Questions that need an answer, and notices that need none.

/** @import { Child } from "./dom.js" */

import { byId, h } from "./dom.js";
import { t } from "./language.js";
import { problem } from "./parts.js";

/**
 * Shows a dialog. It stays open while submit runs, and if that fails, so that nothing typed is lost.
 * @param {string} title
 * @param {Child} body
 * @param {{label: string, danger?: boolean, submit: () => Promise<unknown>}} [action]
 */
export function ask(title, body, action) {
  const failure = h("div");
  const confirm = h("button", { type: "submit", class: action?.danger ? "button danger solid" : "button solid" }, action?.label);
  const cancel = h("button", { type: "button", class: "button", autofocus: action?.danger, click: () => dialog.close() }, t(action ? "cancel" : "close"));
  const form = h("form", {}, h("h2", { id: "dialog-title" }, title), body, failure, h("div", { class: "buttons" }, cancel, action && confirm));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-labelledby": "dialog-title", close: () => dialog.remove() }, form);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !action?.danger) confirm.click();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await action?.submit();
      dialog.close();
    } catch (error) {
      failure.replaceChildren(problem(error));
      confirm.disabled = false;
    }
  });
  document.body.append(dialog);
  dialog.showModal();
}

let fading = 0;

/**
 * @param {Child} message
 * @param {() => unknown} [undo]
 */
export function toast(message, undo) {
  const shownFor = 8000;
  const note = h("div", {}, message, undo && h("button", { type: "button", "data-action": "undo", click: undo }, t("undo")));
  byId("toast").replaceChildren(note);
  clearTimeout(fading);
  fading = window.setTimeout(() => note.remove(), shownFor);
}
