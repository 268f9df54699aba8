// Follows a match on a WebSocket, across lost connections and restarts of the server.

import { untilReachable } from './outage.js';

/** @import { Access, BotNotes, GameEvent, Match, Turn, Waiting } from '../types.js' */
/**
 * @typedef {object} Listeners
 * @property {(scene: any) => void} scene
 * @property {(data: {step: number, frame: any}) => void} frame
 * @property {(access: Access) => void} [access]
 * @property {(match: Match) => void} [match]
 * @property {(event: GameEvent) => void} [event]
 * @property {(waiting: Waiting) => void} [waiting]
 * @property {(turn: Turn) => void} [turn]
 * @property {(notes: BotNotes[]) => void} [notes]
 * @property {(match: Match) => void} [end]
 * @property {() => void} [unseated] The key does not give the access that it gave.
 * @property {(refusal: {message: string}) => void} [refused] There is no such match.
 * @property {(state: Connection) => void} [connection]
 * @typedef {'up' | 'lost' | 'blocked'} Connection It is blocked if the server answers, but no socket opens.
 */

/** The server sends something at least every 5 seconds. */
const SILENCE_MS = 12_000;
const TRIES_UNTIL_BLOCKED = 3;
const LAST_WORDS = ['end', 'unseated', 'refused'];

/**
 * @param {string} id
 * @param {string | undefined} key The exhibition's or a seat's, or nothing for a spectator.
 * @param {Listeners} listeners
 * @param {AbortSignal} signal
 * @returns {(message: object) => void} Sends a message, if there is a connection.
 */
export function follow(id, key, listeners, signal) {
  /** @type {WebSocket | undefined} */
  let socket;
  let [after, failures, watchdog] = [0, 0, 0];
  let isOver = false;

  function hangUp() {
    clearTimeout(watchdog);
    // A dead connection takes long to close, and must not be heard from meanwhile.
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
  }

  function expectWord() {
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnect, SILENCE_MS);
  }

  async function reconnect() {
    hangUp();
    listeners.connection?.(++failures > TRIES_UNTIL_BLOCKED ? 'blocked' : 'lost');
    // Firefox puts off a socket for longer after each one that fails, so none is tried until the server is back.
    await untilReachable();
    connect();
  }

  /** @param {MessageEvent} message */
  function hear(message) {
    const { type, id: eventId, data } = JSON.parse(message.data);
    after = eventId ?? after;
    isOver = LAST_WORDS.includes(type);
    if (isOver) hangUp();
    else expectWord();
    if (type === 'match' && failures > 0) listeners.connection?.('up');
    if (type === 'match') failures = 0;
    listeners[/** @type {'scene'} */ (type)]?.(data);
  }

  function connect() {
    if (signal.aborted || isOver || socket) return;
    const opening = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api/site/live/${id}`);
    opening.onopen = () => opening.send(JSON.stringify({ key, after }));
    opening.onmessage = hear;
    opening.onclose = reconnect;
    socket = opening;
    expectWord();
  }

  signal.addEventListener('abort', hangUp);
  addEventListener('pagehide', hangUp, { signal });
  addEventListener('pageshow', connect, { signal });
  connect();
  return (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
