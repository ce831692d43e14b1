// One session, whole and in order, with what each prompt was given.

/** @import { Context, Conversation, Turn } from "../types.js" */

import { purge } from "../actions.js";
import { get } from "../api.js";
import { button } from "../buttons.js";
import { h } from "../dom.js";
import { given } from "../given.js";
import { formatDay, t } from "../language.js";
import { meta, pager, projectName } from "../parts.js";
import { prose } from "../prose.js";
import { pickPassage, proseOptions, turnBlock } from "../reader.js";
import { pageStart } from "../route.js";
import { taskLists } from "./sessions.js";

/** @param {Context} context */
export async function session({ params, signal }) {
  const { session: id = "" } = params;
  /** @type {Conversation} */
  const conversation = await get("session", { session: id, from: pageStart(params) }, signal);
  const { items, turns, starts, next, goal } = conversation;
  const options = proseOptions(items, {});
  // Each brief stands before the first turn that came after it.
  const briefs = Map.groupBy(starts.toReversed(), ({ time }) => turns.find(({ first }) => items[first].time >= time.slice(0, 19)));
  const block = (/** @type {Turn} */ turn) => {
    const { first, nodes } = turn;
    const day = items[first].time.slice(0, 10);
    const got = turn.given ? given(turn.given) : items[first].role === "user" && h("p", { class: "note" }, t("silence.unknown"));
    return [
      day !== items[first - 1]?.time.slice(0, 10) && h("div", { class: "break" }, meta(formatDay(day, { dateStyle: "full" }))),
      ...(briefs.get(turn) ?? []).map((start) => h("div", { class: "turn" }, given(start))),
      turnBlock(items[first], prose(nodes, options), got),
    ];
  };
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "toolbar" }, meta(goal && h("strong", {}, goal), projectName(items[0]?.project), h("code", {}, id)), button("purgeSession", id, () => purge({ session: id }), "danger end")),
    h("div", { class: "card conversation", click: pickPassage }, turns.map(block), taskLists(conversation)),
    pager(params, next),
  );
}
