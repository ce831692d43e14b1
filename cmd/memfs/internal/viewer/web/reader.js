// A page of a file or conversation, rendered.

/** @import { FilePage, Passage, Turn } from "./types.js" */
/** @import { Child } from "./dom.js" */

import { h } from "./dom.js";
import { formatClock, formatDay, t, term } from "./language.js";
import { meta, projectName, sessionLink } from "./parts.js";
import { prose } from "./prose.js";
import { href, noPane } from "./route.js";

/**
 * Returns the link that opens a passage by its id. Its line only tells equal ones apart.
 * @param {Passage} passage
 * @param {string | number} at Where the page of the file starts, if it is to stay.
 */
export function lineLink({ id, path, line }, at) {
  return h("a", { class: "line", href: href({ ...noPane, id, path, line, at }), "aria-label": t("line", { n: line }), "data-key": `line ${id} ${line}` }, line);
}

/**
 * A click on a passage's words is one on its link.
 * @param {Event} event
 */
export function pickPassage({ target, currentTarget }) {
  const passage = target instanceof Element && !target.closest("a") && target.closest("[data-passage]")?.getAttribute("data-passage");
  if (!passage || !getSelection()?.isCollapsed || !(currentTarget instanceof Element)) return;
  /** @type {HTMLElement | null} */ (currentTarget.querySelector(`.line[data-of="${passage}"]`))?.click();
}

/**
 * Returns how some passages' prose is built.
 * @param {Passage[]} passages
 * @param {{picked?: number, words?: string[], at?: number}} options
 */
export function proseOptions(passages, { picked = -1, words, at }) {
  const lead = (/** @type {number} */ passage) => {
    const link = lineLink(passages[passage - 1], at ?? "");
    link.dataset.of = String(passage);
    link.classList.toggle("picked", passage === picked + 1);
    return link;
  };
  return { path: passages[0]?.path ?? "", picked: picked + 1, words, lead };
}

/**
 * @param {Passage} first The turn's first passage.
 * @param {HTMLElement} body
 * @param {Child} [after]
 */
export function turnBlock({ role = "", speaker, time, text, id, line }, body, after) {
  const about = meta(speaker && h("strong", {}, term("speaker", speaker)), formatClock(time));
  const key = `tool ${id} ${line}`;
  const folded = () => h("details", { "data-key": key, open: Boolean(body.querySelector(".picked")) }, h("summary", { "data-key": `summary ${key}` }, text.split("\n")[0].slice(0, 90)), body);
  return h("div", { class: `turn ${role}` }, role === "tool" ? folded() : [about, body], after);
}

/**
 * @param {Passage} passage
 * @param {Passage | undefined} previous
 */
function sessionBreak({ session, project, time, path }, previous) {
  const name = () => (path.startsWith("dialogue/") ? sessionLink(session ?? "", t("session.whole")) : t("session", { name: session?.slice(0, 8) ?? "" }));
  return session && session !== previous?.session && h("div", { class: "break" }, meta(time && formatDay(time), projectName(project), name()));
}

/**
 * @param {FilePage} page
 * @param {string[]} words Those to mark in the picked passage.
 */
export function reader({ path, passages, nodes, turns, picked, from, to, total }, words) {
  const options = proseOptions(passages, { picked, words, at: from });
  const turn = (/** @type {Turn} */ { first, nodes: own }) => [sessionBreak(passages[first], passages[first - 1]), turnBlock(passages[first], prose(own, options))];
  const more = (/** @type {string} */ way, /** @type {number} */ at) => h("a", { class: "button more", href: href({ at }), "data-key": way }, t(`reader.${way}`));
  const pageSize = 60;
  return h(
    "div",
    { class: "reader", tabindex: 0, role: "group", "aria-label": path, "data-key": `reader ${path} ${from}`, click: pickPassage },
    from > 0 && more("earlier", Math.max(from - pageSize, 0)),
    turns ? turns.map(turn) : prose(nodes, { ...options, path }),
    to < total && more("later", to),
  );
}
