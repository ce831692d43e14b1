// The diary and the conversations, by day.

/** @import { Activity, Context, Page, Passage } from "../types.js" */

import { get } from "../api.js";
import { h } from "../dom.js";
import { formatClock, formatDay, t, term } from "../language.js";
import { empty, filter, hitBadges, meta, opener, pager, preview, projectFilter, projectName, sessionLink } from "../parts.js";
import { href, noPane, pageStart } from "../route.js";
import { calendar } from "./calendar.js";

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groups(items, keyOf) {
  return [...new Set(items.map(keyOf))].map((key) => items.filter((item) => keyOf(item) === key));
}

/** @param {Passage} passage */
function entry(passage) {
  const { speaker, text, time, role } = passage;
  const who = speaker && !text.slice(0, speaker.length + 2).includes(speaker) && h("strong", {}, term("speaker", speaker));
  const about = (who || formatClock(time)) && h("span", { class: "who" }, who, h("span", {}, formatClock(time)));
  return h("li", { class: role }, opener(passage, about, preview(text), passage.records && meta(hitBadges(passage))));
}

/**
 * One conversation, or one file's entries, reads from top to bottom, though the days run backwards.
 * @param {Passage[]} passages
 */
function thread(passages) {
  const [{ kind, path, project, session }] = passages;
  const source = path.startsWith("dialogue/") ? session && sessionLink(session) : path;
  return h("div", { class: "card thread" }, meta(h("strong", {}, term("kind", kind)), projectName(project), source), h("ol", {}, passages.toReversed().map(entry)));
}

/** @param {Passage[]} passages */
function day(passages) {
  const threads = groups(passages, ({ path, session }) => `${path} ${session}`);
  return h("section", { class: "date" }, h("h2", {}, formatDay(passages[0].time, { dateStyle: "full" })), threads.map(thread));
}

/** @param {Context} context */
export async function timeline({ params, overview, signal }) {
  const { project, speaker, kind, until } = params;
  /** @type {[Activity, Page<Passage>]} */
  const [activity, { items, next }] = await Promise.all([
    get("activity", { project, speaker, kind }, signal),
    get("timeline", { project, speaker, kind, until, from: pageStart(params) }, signal),
  ]);
  return h(
    "div",
    {},
    h(
      "div",
      { class: "toolbar" },
      projectFilter(project),
      filter("speaker", speaker, activity.speakers, (name) => term("speaker", name)),
      filter("kind", kind, ["diary", "conversation", "note", "tool"], (name) => term("kind", name)),
      until && h("a", { class: "button", href: href({ until: "", pages: "", ...noPane }), "data-key": "latest" }, t("timeline.latest")),
    ),
    calendar(activity.days, overview.today, until),
    items.length ? groups(items, ({ time }) => time.slice(0, 10)).map(day) : empty("timeline", project || speaker || kind || until ? "filtered" : "timeline.none"),
    pager(params, next),
  );
}
