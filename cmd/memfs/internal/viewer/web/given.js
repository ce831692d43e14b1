// What a prompt or the start of a session was given, and why, in words.

/** @import { Offer, Prompt } from "./types.js" */

import { h } from "./dom.js";
import { language, t, term } from "./language.js";
import { badge, opener, preview } from "./parts.js";

/** @param {Offer} offer */
function reasonOf({ why = "", words, cut }) {
  if (cut) return term("cut", cut);
  const quoted = words?.map((word) => `“${word}”`) ?? [];
  if (why === "answer") return quoted.length ? t("why.words", { words: new Intl.ListFormat(language).format(quoted) }) : t("why.meaning");
  return term("why", why);
}

/** @param {Offer} offer */
function row(offer) {
  const content = [badge(t(offer.cut ? "prompts.left" : "prompts.given"), offer.cut ? "retired" : "given"), h("div", {}, preview(offer.text), h("p", { class: "note" }, reasonOf(offer)))];
  return h("li", {}, /^(p|mem-)/.test(offer.id) ? opener({ id: offer.id, words: offer.words }, content) : h("div", { class: "opener" }, content));
}

/**
 * @param {string} key
 * @param {string} summary
 * @param {Offer[]} offers
 */
function folded(key, summary, offers) {
  return offers.length > 0 && h("details", { "data-key": key }, h("summary", { "data-key": `summary ${key}` }, summary), h("ul", { class: "offers" }, offers.map(row)));
}

/** @param {Prompt} prompt */
function silence({ acknowledgement, parts, items }) {
  if (acknowledgement) return "acknowledgement";
  if (items.length > 0) return "known";
  return parts.some((part) => part.candidates.length > 0) ? "unsure" : "unmatched";
}

/** @param {Prompt} prompt */
export function given(prompt) {
  const { time, session, start, brief = [], parts, items, judge, ms } = prompt;
  const shown = items.filter((item) => !item.cut);
  const offers = [...items, ...parts.flatMap((part) => part.candidates).map((c) => ({ ...c, cut: c.cut || "not chosen" }))];
  const cut = offers.filter((offer, i) => offer.cut && offers.findIndex(({ text }) => text === offer.text) === i);
  const key = `${time} ${session} ${ms}`;
  return h(
    "div",
    { class: "got" },
    judge && h("p", { class: "problem" }, t("prompts.judge", { reason: judge })),
    folded(`brief ${key}`, t("prompts.brief", { n: brief.length }), brief.map((item) => ({ ...item, why: t(`section.${item.why}`) }))),
    shown.length > 0 ? h("ul", { class: "offers" }, shown.map(row)) : !start && h("p", { class: "note" }, t(`silence.${silence(prompt)}`)),
    folded(key, t("prompts.cut", { n: cut.length }), cut),
  );
}
