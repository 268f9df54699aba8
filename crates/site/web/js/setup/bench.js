// Everyone who can be put in a seat: house players, the roster, bots pasted into this browser, and a person.
// A seat is written, here and in the address, as a player's id, `pasted:NAME` or `@person`.

import { api } from '../net/api.js';
import { h } from '../ui/dom.js';
import { recall, remember } from '../ui/storage.js';

/**
 * @typedef {{id: string, name?: string, lab?: string, color?: string, note?: string}} Listed
 * @typedef {{house: Listed[], roster: Listed[], options: Record<string, {default: number}>, roster_error: string | null}} Listing
 * @typedef {{name: string, source: string}} Pasted
 * @typedef {Awaited<ReturnType<typeof loadBench>>} Bench
 */

export const PERSON = '@person';
const PASTED = 'pasted:';
const PASTED_KEPT = 8;

/** @param {string} game */
export async function loadBench(game) {
  /** @type {Listing} */
  const { house, roster, options, roster_error } = await api(`/api/site/players/${game}`);
  /** @type {Pasted[]} */
  let pasted = recall(`pasted.${game}`) ?? [];
  const listed = (/** @type {string} */ seat) => [...house, ...roster].find(({ id }) => id === seat);
  const pastedAs = (/** @type {string} */ seat) => pasted.find(({ name }) => PASTED + name === seat);

  return {
    house: house.map(({ id }) => id),
    /** The game's own, as its descriptor has them. */
    gameOptions: options,
    rosterError: roster_error && `Only house players are on offer: ${roster_error}`,

    /** @param {string} seat */
    has: (seat) => seat === PERSON || Boolean(listed(seat) ?? pastedAs(seat)),

    /**
     * @param {Pasted} bot
     * @returns {string} Its seat.
     */
    paste(bot) {
      pasted = [bot, ...pasted.filter(({ name }) => name !== bot.name)].slice(0, PASTED_KEPT);
      remember(`pasted.${game}`, pasted);
      return PASTED + bot.name;
    },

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
        (personAllowed || chosen === PERSON) && option(PERSON, 'A person'),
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
          pasted.map(({ name }) => option(PASTED + name, name)),
        ),
      ];
    },

    /** @param {string} seat */
    describe(seat) {
      if (seat === PERSON) return 'Played from this browser.';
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
      let people = 0;
      return seats.map((seat) => {
        if (seat === PERSON) return { person: alone ? 'Guest' : `Guest ${++people}` };
        return pastedAs(seat) ?? { player: seat };
      });
    },
  };
}
