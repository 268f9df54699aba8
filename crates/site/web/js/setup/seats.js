import { queryField } from '../net/api.js';
import { h } from '../ui/dom.js';
import { PERSON } from './bench.js';

/** @import { Bench } from './bench.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * The seats that a field of the address names. One that nobody here can fill goes to a house player, with a warning.
 * @param {Bench} bench
 * @param {string} field
 * @param {number} most
 * @param {string[]} warnings
 */
export function seatsFromAddress(bench, field, most, warnings) {
  const named = queryField(field)?.split(',').filter(Boolean) ?? [];
  if (named.length > most)
    warnings.push(`The address names more than ${most} seats for “${field}”; the rest are left out.`);
  return named.slice(0, most).map((seat) => {
    if (bench.has(seat)) return seat;
    warnings.push(
      `“${seat}” is neither in this arena nor pasted into this browser, so ${bench.house[0]} takes its seat.`,
    );
    return bench.house[0];
  });
}

/** @param {string[]} seats */
export function countPeople(seats) {
  return seats.filter((seat) => seat === PERSON).length;
}

/**
 * @param {Bench} bench
 * @param {{label: string, crest: Child, seat: string, personAllowed: boolean, after?: Child}} row
 * @param {(seat: string) => void} choose
 */
export function seatRow(bench, { label, crest, seat, personAllowed, after }, choose) {
  /** @type {HTMLSelectElement} */
  const select = h(
    'select',
    { class: 'input', 'aria-label': label, onchange: () => choose(select.value) },
    bench.options(seat, personAllowed),
  );
  return h('li', { class: 'seat-row' }, crest, select, after, h('p', { class: 'muted small' }, bench.describe(seat)));
}
