// The pane beside a list: a file at a line, and the records that are quoted there.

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

/** @param {Context} context */
export async function pane({ params, signal }) {
  /** @type {(id: string) => Promise<Inspection>} */
  const inspect = (id) => get("record", { id }, signal);
  const named = params.id ? await inspect(params.id) : undefined;
  const path = named?.path ?? params.path ?? "";
  const line = named?.line ?? Number(params.line);
  /** @type {FilePage | undefined} A remembered record has no file to show, and a skill's is outside the folder. */
  const page = await get("document", params.at ? { path, from: params.at } : { path, line }, signal).catch((error) => {
    if (!named) throw error;
  });
  const picked = page?.passages.find((p) => p.line <= line && line <= p.end_line);
  const mostCards = 12;
  const quoted = [...new Set(picked?.records?.map(({ id }) => id))].slice(0, mostCards);
  // One may have been purged since the page was read.
  const records = named ? [named] : (await Promise.allSettled(quoted.map(inspect))).flatMap((r) => (r.status === "fulfilled" ? [r.value] : []));
  const covered = records.length > 0 && picked && records.reduce((rest, { quote }) => rest.replace(quote, ""), picked.text).length < 12;
  const cards = [...records.map(recordCard), ...(!named && picked && !covered ? [passageCard(picked)] : [])];
  return paneFrame(page ? path : "", page && reader(page, picked), cards.length > 0 && h("div", { class: "subjects", "data-key": `subjects ${params.id} ${line}` }, cards));
}
