// Waits for the memory to change.

import { get } from "./api.js";

/**
 * @param {() => Promise<void>} changed
 * @param {(connected: boolean) => void} connection
 */
export async function follow(changed, connection) {
  const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  for (let seen = 0; ; await pause(200)) {
    // A browser allows six connections to a server, so tabs that nobody looks at hold none.
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    try {
      const { count } = await get("changes", { since: seen });
      connection(true);
      if (count !== seen) await changed();
      seen = count;
    } catch {
      connection(false);
      seen = 0;
      await pause(3000);
    }
  }
}
