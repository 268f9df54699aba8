// The head-to-head matrix of a tournament.

import { h } from '../ui/dom.js';
import { tightName } from '../ui/parts.js';

/** @typedef {{wins: number, draws: number, losses: number}} Tally */

/**
 * @param {string[]} names In the order of the standings.
 * @param {Tally[][]} tallies How each row did against each column.
 * @param {(row: string, column: string) => string} linkTo
 */
export function matrix(names, tallies, linkTo) {
  const head = h(
    'tr',
    {},
    h('th', {}, h('span', { class: 'unseen' }, 'Player')),
    names.map((name, index) => h('th', { scope: 'col' }, tightName(name, `${index + 1}. `))),
  );
  const rows = names.map((name, row) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, tightName(name, `${row + 1}. `)),
      names.map((rival, column) => h('td', {}, row !== column && cell(name, rival, tallies[row][column], linkTo))),
    ),
  );
  return h(
    'div',
    { class: 'scroller panel padded' },
    h('table', { class: 'matrix' }, h('thead', {}, head), h('tbody', {}, rows)),
  );
}

/**
 * @param {string} name
 * @param {string} rival
 * @param {Tally} tally
 * @param {(row: string, column: string) => string} linkTo
 */
function cell(name, rival, { wins, draws, losses }, linkTo) {
  const games = wins + draws + losses;
  if (games === 0) return null;
  const record = `${wins}–${draws}–${losses}`;
  const label = `${record}: ${name} against ${rival}, won ${wins}, drew ${draws}, lost ${losses}`;
  const look = { class: wins >= losses ? 'ahead' : 'behind', '--lead': Math.abs(wins - losses) / games };
  return h('a', { href: linkTo(name, rival), title: label, 'aria-label': label, ...look }, record);
}
