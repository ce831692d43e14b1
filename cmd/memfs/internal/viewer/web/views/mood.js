// The mood now, and a plot of how it came about.

/** @import { Affect, Context, Mood } from "../types.js" */

import { get } from "../api.js";
import { h, svg } from "../dom.js";
import { formatClock, formatDay, formatSigned, formatTime, t, term } from "../language.js";
import { figure, tabs } from "../parts.js";

const scales = { valence: { low: -1, rest: 0 }, arousal: { low: 0, rest: 0.3 } };

/**
 * The labels are HTML around a stretched drawing, so that they keep their size at any width.
 * @param {"valence" | "arousal"} name
 * @param {Mood[]} history
 * @param {(stamp: string) => string} formatTick
 */
function plot(name, history, formatTick) {
  const { low, rest } = scales[name];
  const last = history.length - 1;
  const y = (/** @type {number} */ value) => ((100 * (1 - value)) / (1 - low)).toFixed(1);
  const points = history.map((sample, i) => `${i},${y(sample[name])}`).join(" ");
  const values = history.map((sample) => sample[name]);
  const range = t("mood.range", { low: Math.min(...values).toFixed(2), high: Math.max(...values).toFixed(2) });
  const readout = h("span", { class: "note" }, range);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none", role: "img", "aria-label": `${t(`mood.${name}`)}: ${range}` },
    svg("polygon", { points: `0,${y(rest)} ${points} ${last},${y(rest)}` }),
    svg("line", { x1: 0, x2: last, y1: y(rest), y2: y(rest) }),
    svg("polyline", { points }),
  );
  drawing.addEventListener("pointermove", ({ offsetX }) => {
    const sample = history[Math.round((offsetX / drawing.clientWidth) * last)];
    if (sample) readout.textContent = `${formatTime(sample.at)} · ${sample[name].toFixed(2)}`;
  });
  drawing.addEventListener("pointerleave", () => (readout.textContent = range));
  return h(
    "section",
    { class: `card plot ${name}` },
    h("div", { class: "toolbar" }, h("h2", {}, t(`mood.${name}`)), readout),
    h("div", { class: "y" }, h("span", {}, t(`mood.${name}.high`)), h("span", {}, t(`mood.${name}.low`))),
    drawing,
    h("div", { class: "x" }, [0, 1, 2, 3].map((third) => h("span", {}, formatTick(history[Math.round((last * third) / 3)].at)))),
  );
}

/** @param {Context} context */
export async function mood({ params, signal }) {
  const { days = "7" } = params;
  /** @type {Affect} */
  const { valence, arousal, tone, cause, trigger, history } = await get("mood", { days }, signal);
  const formatTick = days === "1" ? formatClock : (/** @type {string} */ at) => formatDay(at, { month: "short", day: "numeric" });
  return h(
    "div",
    { class: "stack" },
    h("dl", { class: "figures" }, figure(t("mood.tone"), term("tone", tone || "neutral")), figure(t("mood.valence"), formatSigned(valence)), figure(t("mood.arousal"), arousal.toFixed(2))),
    cause && h("section", { class: "card" }, h("h2", { class: "label" }, t("mood.cause"), trigger?.kind && ` · ${term("trigger", trigger.kind)}`), h("p", { class: "text" }, cause)),
    tabs("days", days, ["1", "7", "30", "90"]),
    plot("valence", history, formatTick),
    plot("arousal", history, formatTick),
  );
}
