// The ways to change the memory.

/** @import { MemoryRecord, Purged } from "./types.js" */

import { post } from "./api.js";
import { ask, toast } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { problem } from "./parts.js";
import { go, noPane, refresh } from "./route.js";

let working = false;

/**
 * Runs one change at a time, so that a double click does not make two.
 * @param {() => Promise<unknown>} work
 */
async function attempt(work) {
  if (working) return;
  working = true;
  const slow = setTimeout(() => toast(t("working")), 400);
  try {
    await work();
  } catch (error) {
    toast(problem(error));
  } finally {
    clearTimeout(slow);
    working = false;
  }
}

/**
 * @param {string} verb
 * @param {{id: string, both?: boolean}} order
 */
export function change(verb, order) {
  return attempt(async () => {
    /** @type {{records: MemoryRecord[]}} */
    const { records } = await post(verb, order);
    const restore = () =>
      attempt(async () => {
        for (const { id } of records) await post("restore", { id });
        toast(t("done.restore"));
        refresh();
      });
    toast(t(`done.${verb}`), verb === "forget" ? restore : undefined);
    refresh();
  });
}

export function consolidate() {
  return attempt(async () => {
    const { added } = await post("consolidate", {});
    toast(t("done.consolidate", { n: added }));
    refresh();
  });
}

/**
 * Makes a new record, and opens it.
 * @param {string} verb
 * @param {object} order
 */
async function create(verb, order) {
  const { id } = await post(verb, order);
  toast(t(`done.${verb}`));
  go({ ...noPane, id });
  refresh();
}

/**
 * @param {"remember" | "correct"} verb
 * @param {{id: string, quote: string}} [old]
 */
export function write(verb, old) {
  const words = h("textarea", { rows: 4, required: true, autofocus: true }, old?.quote);
  ask(t(`action.${verb}`), h("label", {}, h("p", {}, t(`${verb}.hint`)), words), { label: t("save"), submit: () => create(verb, { id: old?.id, text: words.value }) });
}

/** @param {string[]} quotes */
const quoted = (quotes) => quotes.map((quote) => h("blockquote", {}, quote));

/**
 * @param {MemoryRecord[]} records
 * @param {() => void} merged
 */
export function merge(records, merged) {
  ask(t("action.merge"), [h("p", {}, t("merge.hint")), quoted(records.map(({ quote }) => quote))], {
    label: t("action.merge"),
    submit: () => create("merge", { ids: records.map(({ id }) => id) }).then(merged),
  });
}

/** @param {Purged} result */
function reportPurge({ waiting, remaining, kept, history }) {
  const lines = [
    ...remaining.map((place) => t("purge.remaining", { place })),
    ...kept.map(({ place }) => t("purge.kept", { place })),
    ...waiting.map((place) => t("purge.waiting", { place })),
    ...history.map((keeper) => t(`purge.${keeper}`)),
  ];
  if (lines.length) ask(t("done.purge"), h("ul", { class: "bullets" }, lines.map((line) => h("li", {}, line))));
  else toast(t("done.purge"));
}

/** @param {string} id */
export function purge(id) {
  return attempt(async () => {
    /** @type {Purged} */
    const { quotes, records, turns } = await post("purge", { id });
    ask(t("purge.title"), [quoted(quotes ?? []), h("p", {}, t("purge.hint", { records, turns }))], {
      label: t("purge.confirm"),
      danger: true,
      async submit() {
        const result = await post("purge", { id, confirmed: true });
        go(noPane);
        refresh();
        setTimeout(reportPurge, 0, result); // once this dialog has closed
      },
    });
  });
}
