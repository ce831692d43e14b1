// The keyboard.

import { undo, write } from "./actions.js";
import { ask } from "./dialog.js";
import { byId, h } from "./dom.js";
import { t } from "./language.js";
import { currentRoute, go, noPane } from "./route.js";

export function showKeys() {
  const keys = { search: "/", move: "↓ ↑ j k", open: "Enter", close: "Esc", views: "1–9", remember: "n", undo: "u", help: "?" };
  const row = (/** @type {[string, string]} */ [name, shown]) => [h("dt", {}, t(`keys.${name}`)), h("dd", {}, shown.split(" ").map((key) => h("kbd", {}, key)))];
  ask(t("keys"), h("dl", { class: "keys" }, Object.entries(keys).map(row)));
}

/** @param {number} step */
function move(step) {
  const inPane = byId("pane").contains(document.activeElement);
  const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(inPane ? "#pane .line" : "#query, #view .doubt, #view :not(.doubt *).opener, #view .line")]).filter((stop) => stop.checkVisibility());
  let at = stops.findIndex((stop) => stop === document.activeElement);
  if (at < 0) at = stops.findIndex((stop) => stop.matches(".line.picked, #query"));
  stops[Math.max(at + step, 0)]?.focus();
}

function focusSearch() {
  if (currentRoute().name === "search") go(noPane);
  else location.hash = "#/search";
  const query = document.querySelector("input#query");
  if (query instanceof HTMLInputElement) query.select();
}

/**
 * @param {KeyboardEvent} event
 * @param {string[]} views
 */
function commandFor({ key, target }, views) {
  const within = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
  if (key === "Escape" && !byId("pane").hidden) return () => go(noPane);
  if (key === "ArrowDown" && within("#query, .opener, .line, .doubt")) return () => move(1);
  if (key === "ArrowUp" && within(".opener, .line, .doubt")) return () => move(-1);
  if (within("input:not([type=checkbox]), textarea, select")) return undefined;
  const shortcut = target instanceof Element && (target.closest(".doubt") ?? document.querySelector(".doubt"))?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (shortcut instanceof HTMLElement && !within("#pane, #pane *")) return () => shortcut.click();
  const view = views[Number(key) - 1];
  if (view) return () => location.assign(`#/${view}`);
  return { "/": focusSearch, j: () => move(1), k: () => move(-1), n: () => write("remember"), u: undo, "?": showKeys }[key];
}

/** @param {string[]} views */
export function listenToKeys(views) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    const command = commandFor(event, views);
    if (command) event.preventDefault();
    command?.();
  });
}
