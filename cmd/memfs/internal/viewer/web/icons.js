import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const paths = {
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM20 20l-4-4",
  timeline: "M5 5h14a1 1 0 0 1 1 1v13a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1zM4 10h16M8 3v4M16 3v4",
  records: "M7 4h10a1 1 0 0 1 1 1v15l-6-4-6 4V5a1 1 0 0 1 1-1z",
  prompts: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  brief: "M6 4h12v16H6zM9 9h6M9 12h6M9 15h3",
  review: "M4 13l2-8h12l2 8v6H4zM4 13h5a3 3 0 0 0 6 0h5",
  sessions: "M4 7l2 2 3-4M4 16l2 2 3-4M13 7h7M13 17h7",
  mood: "M3 14c3 0 3-8 6-8s3 12 6 12 3-7 6-7",
  health: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2 2 4-4",
  close: "M6 6l12 12M18 6L6 18",
  add: "M12 5v14M5 12h14",
  theme: "M12 4a8 8 0 1 0 8 9 6 6 0 0 1-8-9z",
  keys: "M4 7h16v10H4zM8 11h.01M12 11h.01M16 11h.01M9 14h6",
  given: "M13 3L5 14h6l-1 7 8-11h-6z",
  file: "M7 3h7l4 4v14H7zM14 3v4h4",
  previous: "M14 6l-6 6 6 6",
  next: "M10 6l6 6-6 6",
};

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
}
