// A table of ratings, each with a bar for its 95% interval.

import { h } from '../ui/dom.js';
import { fixed, whole } from '../ui/format.js';

/** @import { Leaderboard } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { ContestStanding } from '../wire.js' */
/** @typedef {Leaderboard['standings'][number] | ContestStanding} Standing */
/** @typedef {{title: string, meaning?: string, cell: (row: Standing) => Child}} Column */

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
  { title: 'Illegal', cell: ({ illegal_share: share }) => typeof share === 'number' && `${fixed(100 * share, 1)}%` },
  { title: 'Tokens a game', cell: ({ tokens_per_game: tokens }) => tokens !== undefined && whole(tokens) },
  {
    title: 'Cost',
    meaning: 'Of all its games',
    cell: ({ cost }) => typeof cost === 'number' && fixed(cost, cost < 1 ? 4 : 2),
  },
];

/** @type {(own: unknown, theirs: unknown) => Child} */
const forAndAgainst = (own, theirs) =>
  typeof own === 'number' && typeof theirs === 'number' && `${whole(own)}–${whole(theirs)}`;

/** Each game has some of these. @type {Column[]} */
const MEASURES = [
  {
    title: 'Captures',
    meaning: 'For and against',
    cell: (row) => forAndAgainst(row.captures_for, row.captures_against),
  },
  { title: 'Tags', meaning: 'For and against', cell: (row) => forAndAgainst(row.tags_for, row.tags_against) },
  {
    title: 'Centres',
    meaning: 'The mean at the end',
    cell: ({ mean_centres: mean }) => typeof mean === 'number' && fixed(mean, 1),
  },
  {
    title: 'Clock',
    meaning: 'Games that ran out the clock',
    cell: ({ clock_share: share }) => typeof share === 'number' && `${whole(100 * share)}%`,
  },
];

/**
 * @template {Standing} Row
 * @param {Row[]} rows
 * @param {(row: Row) => string} linkTo
 * @param {boolean} [brief] Leaves out the counts.
 */
export function standingsTable(rows, linkTo, brief = false) {
  const least = Math.min(...rows.map(({ low }) => low));
  const span = Math.max(...rows.map(({ high }) => high)) - least || 1;
  const hasForfeits = rows.some(({ forfeits }) => forfeits > 0);
  const filled = [...MEASURES, ...MODEL_COUNTS].filter(({ cell }) => rows.some(cell));
  const counts = brief ? [] : [...COUNTS, ...(hasForfeits ? [FORFEITS] : []), ...filled];
  const head = h(
    'tr',
    {},
    h('th', { class: 'rank' }, 'Rank'),
    h('th', {}, 'Player'),
    h('th', { class: 'number' }, 'Rating'),
    h('th', { class: 'interval-cell' }, '95% interval'),
    counts.map(({ title, meaning }) => h('th', { class: 'number minor', title: meaning }, title)),
  );
  const body = rows.map((row) =>
    h(
      'tr',
      {},
      h(
        'td',
        { class: 'rank' },
        row.rank || '–',
        row.rank > 0 && row.level_with_next && h('abbr', { title: 'Cannot be told apart from the next' }, '≈'),
      ),
      playerCell(row, linkTo(row)),
      h('td', { class: 'number' }, h('strong', {}, fixed(row.rating))),
      h(
        'td',
        {},
        intervalBar(row, (rating) => (rating - least) / span),
      ),
      counts.map(({ cell }) => h('td', { class: 'number minor' }, cell(row))),
    ),
  );
  const level = !brief && rows.some(({ rank, level_with_next }) => rank > 0 && level_with_next);
  return h(
    'div',
    { class: 'scroller' },
    h('table', { class: 'standings' }, h('thead', {}, head), h('tbody', {}, body)),
    level && h('p', { class: 'footnote muted small' }, '≈ These games cannot tell this player apart from the next.'),
  );
}

/**
 * @param {Standing} row
 * @param {string} href
 */
function playerCell({ name, display_name, lab, color }, href) {
  const dot = color && h('span', { class: 'lab-dot', '--lab': color });
  const link = h('a', { href, title: name, dir: 'auto' }, dot, display_name ?? name);
  return h('th', { scope: 'row', class: 'player-cell' }, link, lab && h('span', { class: 'muted small clipped' }, lab));
}

/**
 * What the ratings have taken out for each seat, if anything.
 * @param {Leaderboard['seat_advantages']} seats
 */
export function seatAdvantages(seats) {
  const signed = (/** @type {number} */ points) => `${Number(fixed(points)) < 0 ? '−' : '+'}${whole(Math.abs(points))}`;
  const each = seats.map(
    ({ seat, advantage, low, high }) => `${seat} ${signed(advantage)} (${signed(low)} to ${signed(high)})`,
  );
  return (
    seats.length > 0 &&
    h('p', { class: 'footnote muted small' }, `The ratings allow for each power’s advantage: ${each.join(', ')}.`)
  );
}

/**
 * @param {Standing} row
 * @param {(rating: number) => number} place From 0 to 1.
 */
function intervalBar({ low, rating, high }, place) {
  const ends = { '--low': place(low), '--at': place(rating), '--high': place(high) };
  return h(
    'span',
    { class: 'interval-with-ends' },
    h('span', { class: 'interval', ...ends }),
    h('span', { class: 'muted small' }, `${fixed(low)} to ${fixed(high)}`),
  );
}
