// Games that this browser starts, and the keys that let it control them.

import { recall, remember } from '../ui/storage.js';
import { api } from './api.js';
import { keepPass, passFor } from './gatherings.js';
import { asOperator, isOperator } from './operator.js';

/** @import { Lobby, Match } from '../types.js' */

/**
 * @typedef {object} Ticket
 * @property {string[]} matches
 * @property {string} key
 * @property {string} setup The address of the page that starts such a game again.
 * @property {number} created_at Ids start again in a new store, and this tells its matches from the old.
 */

const TICKETS_KEPT = 30;

/** The games of a series are made within this time of each other. */
const SERIES_SPREAD_MS = 5000;

/** The least time for a step, in milliseconds, at each speed. */
export const PACES = new Map([
  ['ctf', { slow: 280, normal: 130, fast: 50, instant: 0 }],
  ['diplomacy', { slow: 1500, normal: 700, fast: 200, instant: 0 }],
]);

/** @typedef {'slow' | 'normal' | 'fast' | 'instant'} Speed */

/** @type {[Speed, string][]} */
export const SPEED_NAMES = [
  ['slow', 'Slow'],
  ['normal', 'Normal'],
  ['fast', 'Fast'],
  ['instant', 'Instant'],
];

/**
 * Whether this browser can start games without being asked for a key.
 * @param {Lobby} lobby
 */
export async function mayStartGames({ exhibitions }) {
  return exhibitions === 'open' || isOperator();
}

/**
 * Starts a game or a series, and goes to it. With open seats, it goes to where the guests are invited.
 * @param {{game: string, seats: object[], [field: string]: unknown}} exhibition
 * @param {Speed} speed
 * @param {string} setup
 */
export async function startExhibition(exhibition, speed, setup) {
  const json = { ...exhibition, pace_ms: PACES.get(exhibition.game)?.[speed] };
  if (exhibition.seats.some((seat) => 'open' in seat)) {
    const { gathering, key, invitations } = await asOperator('/api/gatherings', { json });
    keepPass(gathering, { key, invitations, setup, seat: exhibition.seats.findIndex((seat) => 'person' in seat) });
    return location.assign(`/gatherings/${gathering}`);
  }
  const { matches, key } = await asOperator('/api/exhibitions', { json });
  const { created_at } = await api(`/api/matches/${matches[0]}`);
  remember('tickets', [{ matches, key, setup, created_at }, ...tickets()].slice(0, TICKETS_KEPT));
  location.assign(`/matches/${matches[0]}#live`);
}

/**
 * @param {Match} match
 * @returns {{key?: string, setup?: string} | undefined}
 */
export function ticketFor({ match_id, created_at, gathering }) {
  if (gathering) return passFor(gathering);
  return tickets().find(
    (ticket) => ticket.matches.includes(match_id) && Math.abs(ticket.created_at - created_at) < SERIES_SPREAD_MS,
  );
}

/** @returns {Ticket[]} */
function tickets() {
  return recall('tickets') ?? [];
}
