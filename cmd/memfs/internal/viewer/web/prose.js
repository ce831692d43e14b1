// Builds what the server has rendered from Markdown, and marks words in it.

/** @import { MarkdownNode } from "./types.js" */

import { h } from "./dom.js";
import { t } from "./language.js";
import { href, noPane } from "./route.js";

/**
 * Returns a text with each of some words marked.
 * @param {string} text
 * @param {string[]} words
 */
function marked(text, words) {
  if (words.length === 0) return [text];
  const pattern = words.toSorted((a, b) => b.length - a.length).map((word) => word.replace(/[^\p{L}\p{N}]/gu, "."));
  return text.split(new RegExp(`(${pattern.join("|")})`, "iu")).map((part, i) => (i % 2 ? h("mark", {}, part) : part));
}

/**
 * @typedef {object} Options
 * @property {string} path The note, from which its links lead.
 * @property {number} [picked] The passage that is marked, counted from 1.
 * @property {string[]} [words]
 * @property {(passage: number) => HTMLElement} [lead] Makes what stands before a passage's first text.
 */

/**
 * @param {MarkdownNode[] | null} nodes
 * @param {Options} options
 */
export function prose(nodes, { path, picked, words = [], lead }) {
  const begun = new Set();
  /** @type {(node: MarkdownNode) => (Node | string)[]} */
  const build = ({ tag, text = "", passage, children, start, note, href: address, class: look }) => {
    if (!tag && !passage) return [text];
    if (!tag) {
      const before = passage && lead && !begun.has(passage) ? [lead(passage)] : [];
      begun.add(passage);
      return [...before, h("span", { "data-passage": passage, class: passage === picked && "picked" }, marked(text, passage === picked ? words : []))];
    }
    const link = address ? { href: address, target: "_blank", rel: "noreferrer" } : { href: note && href({ ...noPane, link: note, path }) };
    const inner = (children ?? []).flatMap(build);
    // A link cannot hold another.
    const leads = tag === "a" ? inner.filter((node) => node instanceof HTMLAnchorElement) : [];
    const attributes = { class: look, start, ...link, tabindex: look === "table" ? 0 : undefined };
    return [...leads, h(tag, attributes, look === "unfetched" && t("image"), inner.filter((node) => !leads.some((own) => own === node)))];
  };
  return h("div", { class: "prose" }, (nodes ?? []).flatMap(build));
}
