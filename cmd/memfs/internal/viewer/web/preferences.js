// The language and the theme are cookies, because local storage belongs to a port, and each start takes a new one.

/** @param {string} name */
export function preference(name) {
  return new RegExp(`(?:^|; )memfs-${name}=(\\w+)`).exec(document.cookie)?.[1];
}

/**
 * @param {string} name
 * @param {string} value
 */
export function setPreference(name, value) {
  document.cookie = `memfs-${name}=${value}; max-age=31536000; samesite=strict`;
}

/** Without a choice the style sheet follows the system. */
export function applyTheme() {
  document.documentElement.dataset.theme = preference("theme") ?? "";
}

export function toggleTheme() {
  const current = preference("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  setPreference("theme", current === "dark" ? "light" : "dark");
  applyTheme();
}
