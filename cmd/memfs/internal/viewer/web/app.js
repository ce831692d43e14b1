// Starts the page, and draws what the address asks for whenever it or the memory changes.

/** @import { Context, Overview } from "./types.js" */

import { get } from "./api.js";
import { byId, h, redraw } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { language, loadLanguage, t } from "./language.js";
import { follow } from "./live.js";
import { pane, paneFrame, reveal } from "./pane.js";
import { knowProjects, problem } from "./parts.js";
import { applyTheme } from "./preferences.js";
import { currentRoute, href, noPane } from "./route.js";
import { side } from "./side.js";
import { brief } from "./views/brief.js";
import { health } from "./views/health.js";
import { mood } from "./views/mood.js";
import { prompts } from "./views/prompts.js";
import { records } from "./views/records.js";
import { review } from "./views/review.js";
import { search, searchBox, syncSearchBox } from "./views/search.js";
import { session } from "./views/session.js";
import { sessions } from "./views/sessions.js";
import { timeline } from "./views/timeline.js";

/** @type {Map<string, (context: Context) => Promise<HTMLElement>>} */
const views = new Map(Object.entries({ brief, search, review, records, sessions, timeline, prompts, mood, health, session }));
const names = [...views.keys()].filter((name) => name !== "session");

/** @type {Overview | undefined} */
let overview;
/** @type {Promise<Overview>} */
let overviewLoaded;
let connected = true;
/** Is set once the view has been scrolled to where it belongs. */
let placed = false;
/** The addresses that the parts of the page were last drawn for. */
const drawn = { head: "", view: "", pane: "" };
/** @type {Map<HTMLElement, AbortController>} */
const loading = new Map();

/**
 * Fills a container, unless a later call for it comes first. Reports whether it did.
 * @param {HTMLElement} container
 * @param {(context: Context) => Promise<HTMLElement>} make
 * @param {(error: unknown) => HTMLElement} failed
 */
async function load(container, make, failed) {
  const { params } = currentRoute();
  const controller = new AbortController();
  loading.get(container)?.abort();
  loading.set(container, controller);
  container.ariaBusy = "true";
  const content = await overviewLoaded.then((known) => make({ params, overview: known, signal: controller.signal })).catch(failed);
  if (controller.signal.aborted) return false;
  redraw(container, content);
  container.ariaBusy = "false";
  markOpened();
  return true;
}

function markOpened() {
  for (const link of document.querySelectorAll("#view .opener")) link.ariaCurrent = link.getAttribute("href") === href({ at: "" }) ? "true" : null;
}

function drawSide() {
  redraw(byId("side"), side(names, currentRoute().name, overview, connected));
}

/** @param {string} name */
function drawHead(name) {
  if (drawn.head === name + language) return;
  drawn.head = name + language;
  document.title = `${t(`view.${name}`)} · memfs`;
  byId("main").dataset.view = name;
  byId("pane").ariaLabel = t("pane");
  byId("view").replaceChildren(h("p", { class: "waiting" }, t("loading")));
  byId("head").replaceChildren(h("h1", {}, t(`view.${name}`)), name === "search" ? searchBox() : h("p", {}, t(`view.${name}.about`)));
  if (!document.activeElement?.matches(".switches *")) document.getElementById("query")?.focus();
}

/** @param {boolean} again */
async function drawPane(again) {
  const container = byId("pane");
  const { params } = currentRoute();
  const address = params.id || params.link || params.path ? href({}) : "";
  const before = drawn.pane;
  if (address === before && !again) return;
  drawn.pane = address;
  container.hidden = !address;
  if (!address) {
    loading.get(container)?.abort();
    container.replaceChildren();
    const opener = document.querySelector("#view .opener[aria-current]");
    if (before && opener instanceof HTMLElement && document.activeElement?.id !== "query") opener.focus();
    return;
  }
  const scrolled = container.querySelector(".reader")?.getAttribute("data-key");
  if (!(await load(container, pane, (error) => paneFrame("", problem(error))))) return;
  const isNew = scrolled !== container.querySelector(".reader")?.getAttribute("data-key");
  if (isNew || address !== before) reveal(container, isNew ? "center" : "nearest");
  if (address !== before && !container.contains(document.activeElement) && !document.querySelector("dialog[open]")) container.focus();
}

/** @param {boolean} again Whether to draw even what the address has not changed. */
async function draw(again) {
  const { name } = currentRoute();
  const view = views.get(name);
  if (!view) return location.replace("#/brief");
  const address = href(noPane);
  const moved = address !== drawn.view;
  drawn.view = address;
  placed &&= !moved;
  drawSide();
  drawHead(name);
  syncSearchBox();
  const paneDrawn = drawPane(again);
  markOpened();
  if ((moved || again) && (await load(byId("view"), view, problem))) {
    // The entry of the history knows where it was left, after a reload or the back button.
    if (!placed) byId("main").scrollTo(0, history.state?.top ?? 0);
    placed = true;
    if (document.activeElement?.matches("body, main, nav a")) /** @type {HTMLElement | null} */ (document.querySelector(".doubt"))?.focus({ preventScroll: true });
  }
  await paneDrawn;
}

async function reload() {
  overviewLoaded = get("overview").then((/** @type {Overview} */ known) => {
    knowProjects(known.projects);
    return known;
  });
  const drawing = draw(true);
  overview = await overviewLoaded.catch(() => overview); // the view shows the failure
  drawSide();
  await drawing;
}

// The cookie stands for the token from now on, which keeps it out of bookmarks and screenshots.
history.replaceState(history.state, "", `/${location.hash}`);
applyTheme();
await loadLanguage();
listenToKeys(names);
addEventListener("hashchange", () => draw(false));
addEventListener("refresh", reload);
byId("main").addEventListener("scrollend", () => placed && history.replaceState({ top: byId("main").scrollTop }, ""));
await reload();
follow(reload, (now) => {
  connected = now;
  drawSide();
});
