// Follows a match's events, across lost connections and restarts of the server.

import { withQuery } from './api.js';

/** @import { GameEvent, Match, Turn, Waiting } from '../types.js' */
/**
 * @typedef {object} Listeners
 * @property {(scene: any) => void} scene
 * @property {(data: {step: number, frame: any}) => void} frame
 * @property {(match: Match) => void} [end]
 * @property {(event: GameEvent) => void} [event]
 * @property {(waiting: Waiting) => void} [waiting]
 * @property {(turn: Turn) => void} [turn]
 */

const RETRY_MS = 1500;

/**
 * @param {string} id
 * @param {{seat?: number, key?: string}} viewer A person's seat, or nothing for a spectator.
 * @param {Listeners} listeners
 * @param {(connected: boolean) => void} onConnection
 * @param {AbortSignal} signal
 */
export function follow(id, viewer, listeners, onConnection, signal) {
  /** @type {EventSource | undefined} */
  let source;
  let after = '';
  let timer = 0;

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  // The browser's own retries stop for good at the first refusal, such as a proxy's while the server restarts.
  function connect() {
    close();
    if (signal.aborted) return;
    source = new EventSource(withQuery(`/api/matches/${id}/events`, { ...viewer, after }));
    source.addEventListener('open', () => onConnection(true));
    source.addEventListener('error', () => {
      close();
      onConnection(false);
      timer = setTimeout(connect, RETRY_MS);
    });
    source.addEventListener('end', close);
    source.addEventListener('event', ({ lastEventId }) => {
      after = lastEventId;
    });
    for (const [name, listener] of Object.entries(listeners)) {
      source.addEventListener(name, ({ data }) => listener(JSON.parse(data)));
    }
  }

  signal.addEventListener('abort', close);
  addEventListener('pagehide', close, { signal });
  addEventListener('pageshow', ({ persisted }) => persisted && connect(), { signal });
  connect();
}
