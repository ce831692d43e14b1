// All that is shown follows from the address, such as #/search?q=kiln&id=p28ba01ee2fed.

/** The parameters that belong to the pane, closed. */
export const noPane = { id: "", link: "", path: "", line: "", at: "", words: "" };

export function currentRoute() {
  const [name, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { name: name || "brief", params: Object.fromEntries(new URLSearchParams(query)) };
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
 * Returns the address that opens a passage or a record. Its place only tells equal passages apart.
 * @param {{id: string, path?: string, line?: number, words?: string[] | null}} target
 */
export function hrefOf({ id, path = "", line = 0, words }) {
  return href({ ...noPane, id, words: words?.join("\n") ?? "", ...(id.startsWith("p") && line > 0 ? { path, line } : {}) });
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
