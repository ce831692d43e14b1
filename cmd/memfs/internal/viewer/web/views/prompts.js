// What each recent prompt was given, and what was cut.

/** @import { Context, Page, Prompt } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { given } from "../given.js";
import { formatTime, t } from "../language.js";
import { empty, meta, pager, sessionLink } from "../parts.js";
import { pageStart } from "../route.js";

/** @param {Prompt} prompt */
function card(prompt) {
  const { time, session, tokens, ms } = prompt;
  return h(
    "li",
    { class: "card prompt" },
    h("h2", {}, prompt.prompt || prompt.parts[0]?.text || t(prompt.start ? "prompts.start" : "prompts.hidden")),
    meta(formatTime(time), session && sessionLink(session), tokens > 0 && t("tokens", { n: tokens }), `${ms.toFixed(0)} ms`),
    given(prompt),
  );
}

/** @param {Context} context */
export async function prompts({ params, signal }) {
  /** @type {Page<Prompt>} */
  const { items, next } = await get("prompts", { from: pageStart(params) }, signal);
  return h("div", {}, items.length ? h("ol", { class: "rows" }, items.map(card)) : empty("prompts", "prompts.none"), pager(params, next));
}
