// Requests to the server.

import { said, t } from "./language.js";

/** A failure, with the server's word on how to mend it. */
export class Failure extends Error {
  /** @param {string} message */
  constructor(message, hint = "") {
    super(message);
    this.hint = hint;
  }
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : new Failure(t("offline"), t("offline.hint"));
  });
  if (response.status === 401 || response.status === 403) throw new Failure(t("refused"), t("offline.hint"));
  const body = await response.json();
  if (!response.ok) throw new Failure(said(body.error), said(body.hint ?? ""));
  return body;
}

/**
 * @param {string} name
 * @param {Record<string, string | number | undefined>} params
 * @param {AbortSignal} [signal]
 */
export function get(name, params = {}, signal) {
  const given = Object.entries(params).flatMap(([key, value]) => (value ? [[key, String(value)]] : []));
  return request(`api/${name}?${new URLSearchParams(given)}`, { signal });
}

/**
 * @param {string} name
 * @param {object} order
 */
export function post(name, order) {
  return request(`api/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) });
}
