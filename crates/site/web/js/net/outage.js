// Losing the server, and finding it again.

import { fill } from '../ui/dom.js';
import { messageOf, notice } from '../ui/parts.js';
import { hasStatus } from './api.js';

const RETRY_MS = 1000;
const PROBE_MS = 4000;

/** @type {Promise<void> | undefined} */
let search;

/** Resolves once the server answers. However many wait for that, the page asks only once at a time. */
export function untilReachable() {
  search ??= probe().finally(() => {
    search = undefined;
  });
  return search;
}

async function probe() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const asking = fetch('/assets/icon.svg', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_MS) });
    if ((await asking.catch(() => null))?.ok) return;
  }
}

/**
 * Says why something failed. If that is an outage, the notice ends with it.
 * @param {unknown} error
 * @param {string} [lead]
 */
export function failureNotice(error, lead = '') {
  const element = notice(lead + messageOf(error));
  if (hasStatus(error, 0)) untilReachable().then(() => element.remove());
  return element;
}

/**
 * Runs `refresh` again and again, and says in `trouble` why it is failing, for as long as it is.
 * @param {() => Promise<unknown>} refresh
 * @param {{everyMs: number, trouble: HTMLElement, evenUnseen?: boolean}} options
 */
export async function keepFresh(refresh, { everyMs, trouble, evenUnseen }) {
  for (;;) {
    const waiting = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, everyMs);
      document.addEventListener('visibilitychange', resolve, { signal: waiting.signal });
    });
    waiting.abort();
    if (document.hidden && !evenUnseen) continue;
    try {
      await refresh();
      fill(trouble);
    } catch (error) {
      if (trouble.textContent !== messageOf(error)) fill(trouble, failureNotice(error));
      if (hasStatus(error, 0)) await untilReachable();
    }
  }
}
