// What a newcomer sees while the memory holds next to nothing.

import { h } from "../dom.js";
import { t } from "../language.js";
import { inline } from "../markdown.js";

export function welcome() {
  const commands = { connect: "memfs install claude-code", tell: `memfs remember "${t("welcome.example")}"`, bring: "memfs import ~/notes" };
  const step = (/** @type {[string, string]} */ [name, command]) =>
    h("li", { class: "card" }, h("h3", {}, t(`welcome.${name}`)), h("p", {}, inline(t(`welcome.${name}.hint`))), h("pre", {}, command));
  return h("section", { class: "welcome" }, h("h2", {}, t("welcome")), h("p", {}, t("welcome.hint")), h("ol", {}, Object.entries(commands).map(step)));
}
