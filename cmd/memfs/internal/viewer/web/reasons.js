// Why a hit ranks where it does. Features that measure the same thing offset each other, so they are summed by family.

/** @import { Share } from "./types.js" */

import { h } from "./dom.js";
import { formatSigned, t, term } from "./language.js";

/** A feature belongs to the first family that matches its name. */
const patterns = Object.entries({
  agreement: /_best$/,
  meaning: /meaning|^near_(record|words)|^nearest_word/,
  answer: /_meets_|^answers_question|^time_words/,
  date: /date|^on_the_day|^in_the_|^soon_|^newest/,
  speaker: /speaker|assistant|_user$|_person$/,
  form: /length|long|question$|opener|early|first_mention/,
  words: /./,
});

/**
 * Returns the families, the one that helped most first.
 * @param {Share[]} shares
 */
function families(shares) {
  const byFamily = Map.groupBy(shares, ({ feature }) => patterns.find(([, pattern]) => pattern.test(feature))?.[0]);
  return [...byFamily].map(([name, members]) => ({ name, members, sum: members.reduce((sum, { share }) => sum + share, 0) })).sort((a, b) => b.sum - a.sum);
}

/**
 * @param {string} id
 * @param {number} score
 * @param {Share[]} shares
 */
export function reasons(id, score, shares) {
  const all = families(shares);
  const largest = Math.max(...all.map(({ sum }) => Math.abs(sum)), 0.01);
  const feature = (/** @type {Share} */ { feature: name, share }) => h("li", {}, h("span", { title: name }, term("feature", name)), h("span", { class: "number" }, formatSigned(share)));
  const rows = all.map(({ name, members, sum }) => {
    const bar = h("span", { class: sum < 0 ? "bar against" : "bar" });
    bar.style.width = `${(Math.abs(sum) / largest) * 100}%`;
    const summary = h("summary", { "data-key": `summary ${id} ${name}` }, t(`family.${name}`), h("span", {}, bar), h("span", { class: "number" }, formatSigned(sum)));
    return h("details", { "data-key": `why ${id} ${name}` }, summary, h("ul", {}, members.map(feature)));
  });
  const summary = h("summary", { "data-key": `summary ${id}` }, t("why", { score: score.toFixed(1).replace("-", "−") }));
  return h("details", { "data-key": `why ${id}` }, summary, h("div", { class: "reasons" }, rows));
}
