// Everyone who can be put in a seat: house players, the roster, bots pasted into this browser, people and agents.
// A seat is written, here and in the address, as a player's id, `pasted:NAME`, `@person`, `@guest` or `@agent`.

import { api } from '../net/api.js';
import { h } from '../ui/dom.js';
import { keptBots } from './kept.js';

/**
 * @typedef {{id: string, name?: string, lab?: string, color?: string, note?: string}} Listed
 * @typedef {{house: Listed[], roster: Listed[], options: Record<string, {default: number}>, roster_error: string | null}} Listing
 * @typedef {Awaited<ReturnType<typeof loadBench>>} Bench
 */

export const PERSON = '@person';
export const GUEST = '@guest';
export const AGENT = '@agent';
const PASTED = 'pasted:';

/** What each is called in a menu, and the note beneath it. */
const CALLERS = new Map([
  [PERSON, ['A person at this screen', 'Played from this browser.']],
  [GUEST, ['A friend, by invitation', 'You get a link to send. They need no account.']],
  [AGENT, ['A remote agent', 'You get a code for it to join by.']],
]);

/** @param {string} name A kept bot's. */
export function seatOfKept(name) {
  return PASTED + name;
}

/** @param {string[]} seats */
export function hasOpenSeats(seats) {
  return seats.includes(GUEST) || seats.includes(AGENT);
}

/** @param {string} game */
export async function loadBench(game) {
  /** @type {Listing} */
  const { house, roster, options, roster_error } = await api(`/api/site/players/${game}`);
  const kept = keptBots(game);
  const listed = (/** @type {string} */ seat) => [...house, ...roster].find(({ id }) => id === seat);
  const pastedAs = (/** @type {string} */ seat) =>
    seat.startsWith(PASTED) ? kept.named(seat.slice(PASTED.length)) : undefined;
  const has = (/** @type {string} */ seat) => CALLERS.has(seat) || Boolean(listed(seat) ?? pastedAs(seat));

  return {
    house: house.map(({ id }) => id),
    /** The game's own, as its descriptor has them. */
    gameOptions: options,
    rosterError: roster_error && `Only house players are on offer: ${roster_error}`,

    kept,
    has,

    /**
     * @param {string} chosen
     * @param {boolean} personAllowed
     */
    options(chosen, personAllowed) {
      const option = (/** @type {string} */ value, /** @type {string} */ text) =>
        h('option', { value, selected: value === chosen }, text);
      const group = (/** @type {string} */ label, /** @type {HTMLElement[]} */ items) =>
        items.length > 0 && h('optgroup', { label }, items);
      return [
        !has(chosen) && option(chosen, `${chosen.slice(PASTED.length)} (removed)`),
        [...CALLERS].map(
          ([seat, [text]]) => (seat !== PERSON || personAllowed || chosen === PERSON) && option(seat, text),
        ),
        group(
          'House players',
          house.map(({ id }) => option(id, id)),
        ),
        group(
          'Roster',
          roster.map(({ id, name }) => option(id, name && name !== id ? `${name} (${id})` : id)),
        ),
        group(
          'Pasted here',
          kept.all().map(({ name }) => option(seatOfKept(name), name)),
        ),
      ];
    },

    /** @param {string} seat */
    describe(seat) {
      if (!listed(seat) && !pastedAs(seat))
        return CALLERS.get(seat)?.[1] ?? 'It has been removed. Choose another player.';
      const { lab, note, color } = listed(seat) ?? { note: 'Kept in this browser only.' };
      const dab = h('span', { class: 'dab' });
      // The browser drops a value that is not a colour.
      dab.style.backgroundColor = color ?? '';
      return [dab.style.backgroundColor !== '' && dab, [lab, note].filter(Boolean).join(' · ')];
    },

    /**
     * The seats as the server takes them.
     * @param {string[]} seats
     */
    seating(seats) {
      const alone = seats.filter((seat) => seat === PERSON).length === 1;
      const person = hasOpenSeats(seats) ? 'Host' : 'Guest';
      let people = 0;
      return seats.map((seat) => {
        if (!has(seat))
          throw new Error(`${seat.slice(PASTED.length)} has been removed. Choose another player for its seat.`);
        if (seat === PERSON) return { person: alone ? person : `${person} ${++people}` };
        if (hasOpenSeats([seat])) return { open: seat.slice('@'.length) };
        return pastedAs(seat) ?? { player: seat };
      });
    },
  };
}
