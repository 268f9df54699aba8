// Requests to the server. A failure becomes an error whose message a page can show.

import { asSentence } from '../ui/format.js';

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 when the server could not be reached.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** For a request that is answered at once unless the connection has died. */
export const PATIENCE_MS = 8000;

/** @returns {never} */
function unreachable() {
  throw new Refusal('The server cannot be reached. Check that it is running and that you are online.', 0);
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function hasStatus(error, status) {
  return error instanceof Refusal && error.status === status;
}

/**
 * @param {string} path
 * @param {{method?: string, json?: object, body?: BodyInit, key?: string | null, patienceMs?: number}} [options]
 */
export async function request(path, { method, json, body, key, patienceMs } = {}) {
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  if (json) headers.set('content-type', 'application/json');
  const payload = json ? JSON.stringify(json) : body;
  const init = { method: method ?? (payload === undefined ? 'GET' : 'POST'), headers, body: payload };
  const signal = patienceMs ? AbortSignal.timeout(patienceMs) : undefined;
  // A request of another mode is never answered by what the page preloaded, which was fetched without a key.
  const credentials = key ? 'include' : 'same-origin';
  const response = await fetch(path, { ...init, credentials, signal }).catch(unreachable);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  // A proxy answers so for a server that is down.
  if (!refusal?.message && response.status >= 502) unreachable();
  throw new Refusal(
    refusal?.message ? asSentence(refusal.message) : `The server answered with status ${response.status}.`,
    response.status,
  );
}

/**
 * @param {Parameters<typeof request>} call
 * @returns {Promise<any>}
 */
export async function api(...call) {
  return (await request(...call)).json().catch(unreachable);
}

/**
 * @param {string} path
 * @param {Record<string, string | number | null | undefined>} fields Empty ones are left out.
 */
export function withQuery(path, fields) {
  const present = Object.entries(fields).filter(([, value]) => value || value === 0);
  // Lists and kinds of seat stay readable in the address.
  const pairs = present.map(
    ([name, value]) => `${name}=${encodeURIComponent(String(value)).replace(/%2C|%3A|%40/g, decodeURIComponent)}`,
  );
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

/** @param {string} name */
export function queryField(name) {
  return new URLSearchParams(location.search).get(name);
}
