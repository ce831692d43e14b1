// The bar that is always there: the views, the folder, and the switches.

/** @import { Overview } from "./types.js" */

import { write } from "./actions.js";
import { byId, h } from "./dom.js";
import { icon } from "./icons.js";
import { showKeys } from "./keys.js";
import { language, loadLanguage, t } from "./language.js";
import { setPreference, toggleTheme } from "./preferences.js";
import { refresh } from "./route.js";

async function toggleLanguage() {
  setPreference("language", language === "zh" ? "en" : "zh");
  await loadLanguage();
  refresh();
}

/**
 * @param {string} name
 * @param {() => unknown} click
 * @param {Node | string} content
 */
function control(name, click, content) {
  return h("button", { type: "button", class: "button quiet", title: t(name), "aria-label": content instanceof Node && t(name), "data-action": name, "data-key": name, click }, content);
}

/**
 * @param {string[]} views
 * @param {string} current
 * @param {Overview | undefined} overview
 * @param {boolean} connected
 */
export function side(views, current, overview, connected) {
  const link = (/** @type {string} */ name) =>
    h("a", { href: `#/${name}`, "aria-current": (name === current || name === `${current}s`) && "page", title: t(`view.${name}`), "data-key": name }, icon(name), h("span", {}, t(`view.${name}`)));
  return h(
    "div",
    { class: "side" },
    h("button", { type: "button", class: "button skip", click: () => byId("main").focus() }, t("skip")),
    h("div", { class: "brand" }, h("img", { src: "logo.svg", alt: "", width: 26, height: 26 }), "memfs"),
    h("nav", { "aria-label": t("views") }, views.map(link)),
    h("button", { type: "button", class: "button new", "data-action": "remember", "data-key": "remember", click: () => write("remember") }, icon("add"), t("action.remember")),
    h(
      "div",
      { class: connected ? "folder" : "folder offline" },
      h("strong", {}, overview?.name),
      overview && h("span", {}, t("passages", { n: overview.passages })),
      h("span", { class: "live", role: "status" }, t(connected ? "live" : "offline")),
    ),
    h("div", { class: "switches" }, control("language", toggleLanguage, t("language.other")), control("theme", toggleTheme, icon("theme")), control("keys", showKeys, icon("keys"))),
  );
}
