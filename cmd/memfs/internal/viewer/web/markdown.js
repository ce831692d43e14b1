// Renders the common part of Markdown. HTML stays text, images are named and not fetched, and only web and mail links are links.

import { h } from "./dom.js";
import { t } from "./language.js";

// Every repetition is bounded, so that no stored text can make this slow.
const span = /`([^`\n]{1,500})`|\*\*([^\n]{1,500}?)\*\*|~~([^\n]{1,500}?)~~|(?<![\w*])[*_]([^\s*_][^*_\n]{0,300})[*_](?![\w*])|\[\[([^\]\n]{1,200})\]\]|(!?)\[([^\]\n]{0,300})\]\(([^\s)]{0,1000})(?: "[^"\n]{0,200}")?\)/g;

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function inline(text) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(span)) {
    const [whole, code, strong, struck, stressed, wiki, image, label, url] = match;
    nodes.push(text.slice(end, match.index));
    end = match.index + whole.length;
    if (code) nodes.push(h("code", {}, code));
    else if (strong) nodes.push(h("strong", {}, inline(strong)));
    else if (struck) nodes.push(h("s", {}, inline(struck)));
    else if (stressed) nodes.push(h("em", {}, inline(stressed)));
    else if (wiki) nodes.push(h("span", { class: "wiki" }, wiki.split("|").at(-1)));
    else if (image) nodes.push(h("span", { class: "unfetched", title: url }, t("image", { name: label || url })));
    else if (/^(https?:\/\/|mailto:)/i.test(url)) nodes.push(h("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label || url));
    else nodes.push(whole);
  }
  return [...nodes, text.slice(end)];
}

/** @param {string} line */
export const isFence = (line) => /^[\s>]*(```|~~~)/.test(line);

/** @param {string} line */
const isTableRule = (line) => /^[\s|:-]+$/.test(line) && line.includes("|") && line.includes("-");

/**
 * @param {string} line
 * @param {boolean} heads
 */
function tableRow(line, heads) {
  const cells = line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  return h("div", { class: heads ? "cells heads" : "cells" }, cells.map((cell) => h("span", {}, inline(cell.trim()))));
}

/**
 * Each list item and table row is a block of its own, since each is a passage that can be picked.
 * @param {string} text
 * @returns {HTMLElement[]}
 */
export function markdown(text, depth = 0) {
  const deepest = 8;
  const lines = text.split("\n");
  const blocks = [];
  /** @type {HTMLElement | undefined} The block that a plain line continues. */
  let open;
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i];
    const heading = /^ {0,3}(#{1,6}) +(.*)/.exec(line);
    const item = /^(\s*)([-*+]|\d{1,9}[.)]) +(?:\[([ xX])\] )?(.*)/.exec(line);
    const continued = open;
    open = undefined;
    if (isFence(line)) {
      const start = i + 1;
      for (i = start; i < lines.length && !isFence(lines[i]); ) i++;
      blocks.push(h("pre", {}, lines.slice(start, i).join("\n")));
    } else if (/^\s*>/.test(line) && depth < deepest) {
      const start = i;
      while (/^\s*>/.test(lines[i + 1] ?? "")) i++;
      blocks.push(h("blockquote", {}, markdown(lines.slice(start, i + 1).map((quoted) => quoted.replace(/^\s*> ?/, "")).join("\n"), depth + 1)));
    } else if (heading) {
      blocks.push(h("p", { class: `heading level-${heading[1].length}` }, inline(heading[2])));
    } else if (/^ {0,3}(-{3,}|={3,}|\*{3,})\s*$/.test(line)) {
      if (continued) continued.className = "heading level-2";
      else blocks.push(h("hr"));
    } else if (item) {
      const bullet = item[3] ? (item[3] === " " ? "☐" : "☑") : item[2].replace(/[-*+]/, "•");
      open = h("p", { class: `item depth-${Math.min(item[1].length >> 1, 3)}`, "data-bullet": bullet }, inline(item[4]));
      blocks.push(open);
    } else if (isTableRule(line) || !line.trim()) {
      continue;
    } else if (line.trimStart().startsWith("|") || isTableRule(lines[i + 1] ?? "")) {
      blocks.push(tableRow(line, isTableRule(lines[i + 1] ?? "")));
    } else if (continued) {
      open = continued;
      open.append("\n", ...inline(line.trim()));
    } else {
      open = h("p", {}, inline(line.trim()));
      blocks.push(open);
    }
  }
  return blocks;
}
