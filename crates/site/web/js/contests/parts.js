// What the pages of a contest share.

import { titleOf } from '../lists/results.js';
import { h } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { tag } from '../ui/parts.js';
import { recall, remember } from '../ui/storage.js';

/** @import { AboutContest } from '../wire.js' */

/** @param {string} id */
export const contestPath = (id) => `/contests/${encodeURIComponent(id)}`;

/**
 * @param {string} id
 * @returns {string | null} The key of whoever has entered the contest in this browser.
 */
export const entrantKey = (id) => recall(`entrant.${id}`);

/**
 * @param {string} id
 * @param {string | null} key Null forgets it.
 */
export const keepEntrantKey = (id, key) => remember(`entrant.${id}`, key);

/**
 * Whoever opens it is that entrant. The key is in the fragment, which no request carries.
 * @param {string} id
 * @param {string} key
 * @param {string} [origin]
 */
export const entrantLink = (id, key, origin = location.origin) => `${origin}${contestPath(id)}#entrant=${key}`;

/** @param {string} time In the reader's own zone, which it names. */
export function dateAndTime(time) {
  const day = /** @type {const} */ ({ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' });
  return new Date(time).toLocaleString('en-GB', { ...day, hour: '2-digit', minute: '2-digit', timeZoneName: 'short' });
}

/** @param {AboutContest} contest */
export function contestFacts({ game, status, opens_at, closes_at, entrants, entry }) {
  const stage = {
    upcoming: tag(`Opens ${dateAndTime(opens_at)}`, 'gold'),
    open: tag(closes_at ? `Open until ${dateAndTime(closes_at)}` : 'Open', 'good'),
    final: tag('The final is being played', 'gold'),
    over: tag('Over'),
  }[status];
  const isInvited = entry === 'invited' && status !== 'over';
  return [h('strong', {}, titleOf(game)), stage, tag(count(entrants, 'entrant')), isInvited && tag('By invitation')];
}

/** @param {AboutContest} contest */
export const takesEntries = ({ status }) => status === 'upcoming' || status === 'open';
