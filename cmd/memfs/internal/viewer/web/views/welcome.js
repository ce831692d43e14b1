// What a newcomer sees until an agent is connected.

import { h } from "../dom.js";
import { t } from "../language.js";
import { withCode } from "../parts.js";

/** @param {boolean} isEmpty */
export function welcome(isEmpty) {
  const commands = { connect: "memfs setup", tell: `memfs remember "${t("welcome.example")}"`, bring: "memfs import ~/notes" };
  const step = (/** @type {[string, string]} */ [name, command]) =>
    h("li", { class: "card" }, h("h3", {}, t(`welcome.${name}`)), h("p", {}, withCode(t(`welcome.${name}.hint`))), h("pre", {}, command));
  if (!isEmpty) return h("section", { class: "card connect" }, h("h2", {}, t("welcome.connect")), h("p", { class: "note" }, withCode(t("welcome.connect.hint"))), h("pre", {}, commands.connect));
  return h("section", { class: "welcome" }, h("h2", {}, t("welcome")), h("p", {}, t("welcome.hint")), h("ol", {}, Object.entries(commands).map(step)));
}
