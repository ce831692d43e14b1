// A page of a file or conversation, rendered.

/** @import { FilePage, Passage } from "./types.js" */

import { h } from "./dom.js";
import { formatClock, formatDay, t, term } from "./language.js";
import { isFence, markdown } from "./markdown.js";
import { meta, projectName } from "./parts.js";
import { href } from "./route.js";

/**
 * Splits the markup before a passage into the lines above it, such as headings, and the start of its own line.
 * @param {Passage} passage
 */
function markupOf({ markup = "" }) {
  const lines = markup.replace(/^---\n([^]*?)\n---\n/, "").split("\n");
  const lead = lines.pop() ?? "";
  return { above: lines.filter((line) => !isFence(line) && !/^[\s>]*$/.test(line)).join("\n"), lead };
}

/**
 * @param {Passage} passage
 * @param {Passage | undefined} previous
 */
function sessionBreak({ session, project, time }, previous) {
  return session && session !== previous?.session && h("div", { class: "break" }, meta(time && formatDay(time), projectName(project), t("session", { name: session.slice(0, 8) })));
}

/**
 * @param {FilePage} page
 * @param {Passage | undefined} picked
 */
export function reader({ path, passages, from, to, total }, picked) {
  const isLog = /\.jsonl$/i.test(path);
  const blocks = passages.map((passage, i) => {
    const { above, lead } = markupOf(passage);
    const retired = passage.records?.find(({ status, quote }) => status !== "active" && quote.length > passage.text.length / 2);
    const pick = h(
      "a",
      { class: "line", href: href({ id: "", path, line: passage.line, at: from }), "aria-label": t("line", { n: passage.line }), "data-key": `line ${passage.line}` },
      passage.line,
    );
    const block = h(
      "div",
      {
        class: ["passage", isLog && `turn ${passage.role ?? ""}`, passage === picked && "picked", retired && "retired"].filter(Boolean).join(" "),
        click: ({ target }) => target instanceof Element && !target.closest("a") && getSelection()?.isCollapsed && pick.click(),
      },
      pick,
      h(
        "div",
        { class: "prose" },
        isLog && meta(passage.speaker && h("strong", {}, term("speaker", passage.speaker)), formatClock(passage.time)),
        passage.code || passage.role === "tool" ? h("pre", {}, passage.text) : markdown(lead + passage.text),
      ),
    );
    return [sessionBreak(passage, passages[i - 1]), above && h("div", { class: "prose markup" }, markdown(above)), block];
  });
  const turn = (/** @type {string} */ way, /** @type {number} */ at) => h("a", { class: "button more", href: href({ at }), "data-key": way }, t(`reader.${way}`));
  const pageSize = 60;
  return h(
    "div",
    { class: "reader", tabindex: 0, role: "group", "aria-label": path, "data-key": `reader ${path} ${from}` },
    from > 0 && turn("earlier", Math.max(from - pageSize, 0)),
    blocks,
    to < total && turn("later", to),
  );
}
