// The pane beside a list: a passage in its file, and the records that are quoted from it.

/** @import { Context, FilePage, Inspection } from "./types.js" */

import { get } from "./api.js";
import { passageCard, recordCard } from "./card.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { placeName } from "./parts.js";
import { reader } from "./reader.js";
import { href, noPane } from "./route.js";

/**
 * @param {string} path
 * @param {(HTMLElement | false | undefined)[]} children
 */
export function paneFrame(path, ...children) {
  return h(
    "div",
    { class: "pane" },
    h(
      "div",
      { class: "pane-head" },
      icon(path ? "file" : "records"),
      h("h2", { title: path }, placeName({ path }) || t("record")),
      h("a", { class: "button quiet", href: href(noPane), "aria-label": t("close"), "data-action": "close", "data-key": "close" }, icon("close")),
    ),
    children,
  );
}

/** @param {Inspection} record */
const hasFile = ({ path, origin }) => Boolean(path) && origin !== "skill" && !path?.startsWith("records/");

/** @param {Context} context */
export async function pane({ params, signal }) {
  const { id = "", link, path, line, at, words } = params;
  /** @type {(id: string) => Promise<Inspection>} */
  const inspect = (record) => get("record", { id: record }, signal);
  const named = id && !id.startsWith("p") ? await inspect(id) : undefined;
  /** @type {FilePage | undefined} */
  const page = named && !hasFile(named) ? undefined : await get("document", { id, link, path, line, from: at }, signal);
  const picked = id ? page?.passages[page.picked] : undefined;
  const mostCards = 12;
  const quoted = [...new Set(picked?.records?.map((record) => record.id))].slice(0, mostCards);
  // One may have been purged since the page was read.
  const records = named ? [named] : (await Promise.allSettled(quoted.map(inspect))).flatMap((r) => (r.status === "fulfilled" ? [r.value] : []));
  const covered = records.length > 0 && picked && records.reduce((rest, { quote }) => rest.replace(quote, ""), picked.text).length < 12;
  const cards = [...records.map(recordCard), ...(!named && picked && !covered ? [passageCard(picked)] : [])];
  return paneFrame(page?.path ?? "", page && reader(page, words?.split("\n") ?? []), cards.length > 0 && h("div", { class: "subjects", "data-key": `subjects ${id}` }, cards));
}

/**
 * Brings into view the rarest of the marked words, or else the start of the picked passage.
 * @param {HTMLElement} container
 * @param {ScrollLogicalPosition} block
 */
export function reveal(container, block) {
  const alike = Map.groupBy(container.querySelectorAll(".reader mark"), (mark) => mark.textContent.toLowerCase());
  const [rarest] = [...alike.values()].sort((a, b) => a.length - b.length);
  (rarest?.[0] ?? container.querySelector("span.picked"))?.scrollIntoView({ block });
}
