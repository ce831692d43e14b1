// A year of activity, a square a day.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { formatDay, t } from "../language.js";
import { href, noPane } from "../route.js";

const weeks = 53;

/**
 * @param {string} day
 * @param {number} count
 */
const addDays = (day, count) => new Date(Date.parse(day) + count * 864e5).toISOString().slice(0, 10);

/**
 * The calendar is one stop for Tab. The arrow keys go from one day with activity to the next.
 * @param {Event} event
 */
function walk(event) {
  const step = event instanceof KeyboardEvent && { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a.day")]);
  links[links.findIndex((link) => link === event.target) + step]?.focus();
}

/**
 * @param {Record<string, number>} counts
 * @param {string} today
 * @param {string | undefined} chosen
 */
export function calendar(counts, today, chosen) {
  const active = Object.keys(counts).sort();
  const latest = active.findLast((day) => day <= today) ?? active[0] ?? today;
  const end = addDays(latest, 6 - ((new Date(latest).getUTCDay() + 6) % 7));
  const span = weeks * 7;
  const yearsBack = Math.floor((Date.parse(end) - (Date.parse(chosen ?? "") || Date.parse(end))) / (span * 864e5));
  const days = Array.from({ length: span }, (_, i) => addDays(end, i + 1 - span * (yearsBack + 1)));
  const shown = days.filter((day) => counts[day]);
  const most = Math.max(...shown.map((day) => counts[day]));
  const stop = chosen && counts[chosen] ? chosen : shown.at(-1);

  const square = (/** @type {string} */ day) => {
    if (!counts[day]) return h("span", { class: "day" });
    const label = `${formatDay(day)}: ${t("passages", { n: counts[day] })}`;
    const level = Math.ceil(4 * Math.sqrt(counts[day] / most));
    const link = href({ until: day, pages: "", ...noPane });
    return h("a", { class: `day level-${level}`, href: link, title: label, "aria-label": label, "aria-current": day === chosen && "date", tabindex: day === stop ? 0 : -1, "data-key": day });
  };
  const week = (/** @type {number} */ n) => {
    const own = days.slice(n * 7, n * 7 + 7);
    const opensMonth = Number(own[0].slice(8)) <= 7 && n < weeks - 1;
    return h("div", { class: "week" }, h("span", { class: "month" }, opensMonth && formatDay(own[0], { month: "short" })), own.map(square));
  };
  const turn = (/** @type {string} */ way, /** @type {string | undefined} */ day) =>
    day && h("a", { class: "button quiet", href: href({ until: day, pages: "", ...noPane }), "aria-label": t(`calendar.${way}`), "data-key": `year ${way}` }, icon(way));
  const month = (/** @type {string} */ day) => formatDay(day, { year: "numeric", month: "short" });
  return h(
    "section",
    { class: "card calendar", "aria-label": t("calendar") },
    h(
      "div",
      { class: "toolbar" },
      h("p", { class: "note" }, h("strong", {}, `${month(days[0])} – ${month(days[span - 1])}`), t("calendar.days", { n: shown.length })),
      turn("previous", active.findLast((day) => day < days[0])),
      turn("next", active.find((day) => day > days[span - 1])),
    ),
    h("div", { class: "year", "data-key": `year ${days[0]}`, tabindex: shown.length ? undefined : 0, keydown: walk }, h("div", { class: "weeks" }, Array.from({ length: weeks }, (_, n) => week(n)))),
  );
}
