// The ways to change the memory. All but a purge can be undone.

/** @import { Purged, Subject } from "./types.js" */
/** @import { Child } from "./dom.js" */

import { post } from "./api.js";
import { ask, toast } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { allProjects, problem, projectName } from "./parts.js";
import { currentRoute, go, noPane, refresh } from "./route.js";

let working = false;
/** The server's number for the last change, or 0. */
let lastReceipt = 0;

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

export function undo() {
  return attempt(async () => {
    const receipt = lastReceipt;
    lastReceipt = 0;
    if (!receipt) return;
    await post("undo", { receipt });
    toast(t("done.undo"));
    refresh();
  });
}

/**
 * Makes a change. If that gives a new record in place of the one that is open, the pane follows.
 * @param {string} verb
 * @param {{ids?: string[], text?: string, project?: string}} order
 */
async function send(verb, order) {
  const { id, receipt } = await post(verb, order);
  lastReceipt = receipt;
  toast(t(`done.${verb}`), undo);
  const { name, params } = currentRoute();
  const opens = verb === "remember" || (verb === "merge" && name === "records") || (params.id && ["correct", "move"].includes(verb));
  if (opens) go({ ...noPane, id });
  refresh();
}

/**
 * Is for a button that stands at the text that it acts on.
 * @param {string} verb
 * @param {string[]} ids
 */
export function change(verb, ...ids) {
  return attempt(() => send(verb, { ids }));
}

export function consolidate() {
  return attempt(async () => {
    const { added } = await post("consolidate", {});
    toast(t("done.consolidate", { n: added }));
    refresh();
  });
}

/**
 * @param {"remember" | "correct"} verb
 * @param {Subject} [old]
 */
export function write(verb, old) {
  const words = h("textarea", { rows: 4, required: true, autofocus: true }, old?.quote);
  ask(t(`action.${verb}`), h("label", {}, h("p", {}, t(`${verb}.hint`)), words), { label: t("save"), submit: () => send(verb, { ids: old && [old.id], text: words.value }) });
}

/** @param {string[]} quotes */
function quoted(quotes) {
  return h("div", { class: "quotes", tabindex: 0, role: "group", "aria-label": t("texts") }, quotes.map((quote) => h("blockquote", {}, quote)));
}

/**
 * Says what will happen to which texts, and does it if the person agrees.
 * @param {string} verb
 * @param {Subject[]} subjects
 * @param {() => void} [done]
 */
export function confirmChange(verb, subjects, done) {
  const everywhere = subjects.every(({ project }) => !project);
  const chosen = everywhere ? (currentRoute().params.project ?? allProjects()[0]) : "";
  const option = (/** @type {string} */ name) => h("option", { value: name, selected: name === chosen }, projectName(name) || t("everywhere"));
  const where = h("select", { name: "where" }, ["", ...allProjects()].map(option));
  const body = [h("p", {}, t(`${verb}.hint`, { n: subjects.length })), quoted(subjects.map(({ quote }) => quote)), verb === "move" && h("label", {}, t("move.where"), where)];
  ask(t(`action.${verb}`), body, { label: t(`action.${verb}`).replace("…", ""), submit: () => send(verb, { ids: subjects.map(({ id }) => id), project: where.value }).then(done) });
}

/**
 * Lists what still holds the words after a purge.
 * @param {Purged} result
 * @returns {Child}
 */
function staying({ waiting, remaining, kept, history }) {
  const lines = [
    ...remaining.map((place) => t("purge.remaining", { place })),
    ...kept.map(({ place, quote }) => (quote ? t("purge.quoted", { quote }) : t("purge.kept", { place }))),
    ...waiting.map((place) => t("purge.waiting", { place })),
    ...history.map((keeper) => t(`purge.${keeper}`)),
  ];
  return lines.length > 0 && [h("h3", {}, t("purge.staying")), h("ul", { class: "bullets quotes", tabindex: 0 }, lines.map((line) => h("li", {}, line)))];
}

/** @param {{ids: string[]} | {session: string}} subject */
export function purge(subject) {
  return attempt(async () => {
    /** @type {Purged} */
    const plan = await post("purge", subject);
    const body = [quoted(plan.quotes ?? []), h("p", {}, t("purge.hint", { records: plan.records, turns: plan.turns }))];
    ask(t("purge.title"), h("div", { class: "stack" }, body, staying(plan) || h("p", {}, t("purge.nothing"))), {
      label: t("purge.confirm"),
      danger: true,
      async submit() {
        const left = staying(await post("purge", { ...subject, confirmed: true }));
        lastReceipt = 0;
        if ("session" in subject) location.hash = "#/sessions";
        else go(noPane);
        refresh();
        setTimeout(() => (left ? ask(t("done.purge"), left) : toast(t("done.purge")))); // once this dialog has closed
      },
    });
  });
}
