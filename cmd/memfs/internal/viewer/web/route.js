// All that is shown follows from the address, such as #/search?q=kiln&path=diary.md&line=7.

/** The parameters that belong to the pane, closed. */
export const noPane = { id: "", path: "", line: "", at: "" };

export function currentRoute() {
  const [name, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { name: name || "search", params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Returns the current address with some parameters changed. An empty one is dropped.
 * @param {Record<string, string | number>} changes
 */
export function href(changes) {
  const { name, params } = currentRoute();
  const query = new URLSearchParams(Object.entries({ ...params, ...changes }).flatMap(([key, value]) => (value === "" ? [] : [[key, String(value)]])));
  query.sort();
  return `#/${name}?${query}`;
}

/** @param {Record<string, string | number>} changes */
export function go(changes) {
  location.hash = href(changes);
}

/**
 * Is go, with no new entry in the history.
 * @param {Record<string, string | number>} changes
 */
export function amend(changes) {
  location.replace(href(changes));
}

/**
 * Returns the address that opens a passage in its file, or a record.
 * @param {{id: string, path?: string, line?: number}} target
 */
export function hrefOf({ id, path, line }) {
  return href(path && line && id.startsWith("p") ? { ...noPane, path, line } : { ...noPane, id });
}

/**
 * Returns where the page starts. "pages" holds the starts of all pages so far, so that there is a way back.
 * @param {Record<string, string>} params
 */
export function pageStart(params) {
  return params.pages?.split(".").at(-1);
}

/** Asks for everything to be drawn again. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}
