// A table of ratings, each with a bar for its 95% interval.

import { h } from '../ui/dom.js';
import { whole } from '../ui/format.js';

/** @import { Standing } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {{title: string, cell: (row: Standing) => Child}} Column */

/** @type {Column[]} */
const COUNTS = [
  { title: 'Games', cell: ({ games }) => whole(games) },
  { title: 'W–D–L', cell: ({ wins, draws, losses }) => `${wins}–${draws}–${losses}` },
  { title: 'Faults', cell: ({ faults }) => whole(faults) },
];

/** @type {Column} */
const FORFEITS = { title: 'Forfeits', cell: ({ forfeits }) => whole(forfeits) };

/** @type {Column[]} */
const MODEL_COUNTS = [
  { title: 'Illegal', cell: ({ illegal_share: share }) => (typeof share === 'number' ? `${whole(100 * share)}%` : '') },
  { title: 'Tokens a game', cell: ({ tokens_per_game: tokens }) => (tokens === undefined ? '' : whole(tokens)) },
];

/** @param {string} name */
export function playerPath(name) {
  return `/players/${encodeURIComponent(name)}`;
}

/**
 * @param {Standing[]} rows
 * @param {(name: string) => string} linkTo
 * @param {boolean} [brief] Leaves out the counts.
 */
export function standingsTable(rows, linkTo, brief = false) {
  const least = Math.min(...rows.map(({ low }) => low));
  const span = Math.max(...rows.map(({ high }) => high)) - least || 1;
  const hasModels = rows.some(({ illegal_share }) => illegal_share !== undefined);
  const hasForfeits = rows.some(({ forfeits }) => forfeits > 0);
  const counts = brief ? [] : [...COUNTS, ...(hasForfeits ? [FORFEITS] : []), ...(hasModels ? MODEL_COUNTS : [])];
  const head = h(
    'tr',
    {},
    h('th', { class: 'rank' }, 'Rank'),
    h('th', {}, 'Player'),
    h('th', { class: 'number' }, 'Rating'),
    h('th', { class: 'interval-cell' }, '95% interval'),
    counts.map(({ title }) => h('th', { class: 'number minor' }, title)),
  );
  const body = rows.map((row) =>
    h(
      'tr',
      {},
      h(
        'td',
        { class: 'rank' },
        row.rank,
        row.level_with_next && h('abbr', { title: 'Cannot be told apart from the next' }, '≈'),
      ),
      h('th', { scope: 'row', class: 'player-cell' }, h('a', { href: linkTo(row.name), title: row.name }, row.name)),
      h('td', { class: 'number' }, h('strong', {}, Math.round(row.rating))),
      h(
        'td',
        {},
        intervalBar(row, (rating) => (rating - least) / span),
      ),
      counts.map(({ cell }) => h('td', { class: 'number minor' }, cell(row))),
    ),
  );
  const level = !brief && rows.some(({ level_with_next }) => level_with_next);
  return h(
    'div',
    { class: 'scroller' },
    h('table', { class: 'standings' }, h('thead', {}, head), h('tbody', {}, body)),
    level && h('p', { class: 'footnote muted small' }, '≈ These games cannot tell this player apart from the next.'),
  );
}

/**
 * @param {Standing} row
 * @param {(rating: number) => number} place From 0 to 1.
 */
function intervalBar({ low, rating, high }, place) {
  const label = `${Math.round(low)} to ${Math.round(high)}`;
  const ends = { '--low': place(low), '--at': place(rating), '--high': place(high) };
  return h('span', { class: 'interval', role: 'img', 'aria-label': label, title: label, ...ends });
}
