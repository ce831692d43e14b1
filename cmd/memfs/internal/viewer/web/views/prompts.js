// What each recent prompt was given, and what was cut.

/** @import { Context, Offer, Page, Prompt } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { formatSigned, formatTime, t, term } from "../language.js";
import { badge, empty, meta, opener, pager, preview } from "../parts.js";
import { pageStart } from "../route.js";

/** @param {Offer} offer */
function row({ id, text, cut }) {
  // It is opened by its id, since the file may have changed since.
  return h("li", {}, opener({ id }, cut ? badge(term("cut", cut), "retired") : badge(t("prompts.given"), "given"), preview(text)));
}

/** @param {Prompt} prompt */
function card({ time, session, parts, items, judge, tokens, ms }) {
  const given = items.filter((item) => !item.cut);
  const candidates = parts.flatMap((part) => part.candidates).map((c) => ({ ...c, cut: c.cut || "not chosen" }));
  const offers = [...items, ...candidates];
  const cut = offers.filter((offer, i) => offer.cut && offers.findIndex(({ text }) => text === offer.text) === i);
  const [best] = parts;
  const gate = best?.candidates.length ? t(best.open ? "prompts.open" : "prompts.closed", { odds: formatSigned(best.gate) }) : t("prompts.unmatched");
  const key = `${time} ${session} ${ms}`;
  return h(
    "li",
    { class: "card prompt" },
    h("h2", {}, best?.text || t("prompts.hidden")),
    meta(formatTime(time), t("session", { name: session.slice(0, 8) }), gate, tokens > 0 && t("prompts.tokens", { n: tokens }), `${ms.toFixed(0)} ms`),
    judge && h("p", { class: "problem" }, t("prompts.judge", { reason: judge })),
    given.length ? h("ul", { class: "offers" }, given.map(row)) : h("p", { class: "note" }, t("prompts.nothing")),
    cut.length > 0 && h("details", { "data-key": key }, h("summary", { "data-key": `summary ${key}` }, t("prompts.cut", { n: cut.length })), h("ul", { class: "offers" }, cut.map(row))),
  );
}

/** @param {Context} context */
export async function prompts({ params, signal }) {
  /** @type {Page<Prompt>} */
  const { items, next } = await get("prompts", { from: pageStart(params) }, signal);
  return h("div", {}, items.length ? h("ol", { class: "rows" }, items.map(card)) : empty("prompts", "prompts.none"), pager(params, next));
}
