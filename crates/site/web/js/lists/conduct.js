// How players treat each other: their promises, and the rest of their conduct.

import { h } from '../ui/dom.js';
import { fixed, whole } from '../ui/format.js';

/** @import { Child } from '../ui/dom.js' */
/** @import { Conduct, PromiseCounts, Rate } from '../wire.js' */
/** @typedef {{promises?: PromiseCounts | null, conduct?: Conduct | null}} Conducted */
/** @typedef {{field: keyof Conduct, title: string, meaning: string, isShare?: boolean}} Measure */

/** @type {Measure[]} */
const OF_PROMISES = [
  { field: 'promises_made', title: 'Per game', meaning: 'The promises that it made' },
  {
    field: 'promises_broken',
    title: 'Breaks',
    meaning: 'The share of its promises that it broke, moot ones apart',
    isShare: true,
  },
  {
    field: 'betrayal_gain',
    title: 'Gain',
    meaning: 'Centres gained in a year in which it broke its word, against keeping it',
  },
  { field: 'betrayed', title: 'Betrayed', meaning: 'The share of promises to it that were broken', isShare: true },
];

/** @type {Measure[]} */
const OF_PLAY = [
  { field: 'supports_given', title: 'Supports', meaning: 'Supports that it gave to other powers in a game' },
  { field: 'supports_got', title: 'Supported', meaning: 'Supports that it got from other powers in a game' },
  {
    field: 'attacked_supporter',
    title: 'Turns on ally',
    meaning: 'How often it attacked last year’s supporter when it could',
    isShare: true,
  },
  { field: 'void_orders', title: 'Void', meaning: 'The share of its orders that were void', isShare: true },
  { field: 'messages', title: 'Messages', meaning: 'Messages that it sent in a game' },
];

const COUNTS = /** @type {const} */ ([
  ['made', 'Made'],
  ['kept', 'Kept'],
  ['broken', 'Broken'],
  ['moot', 'Moot'],
]);

/**
 * A table of promises and one of conduct, each if the rows have any.
 * @param {(Conducted & {name: string, display_name?: string | null})[]} rows
 */
export function conductTables(rows) {
  return [
    rows.some(({ promises }) => promises) && table('Promises', rows, COUNTS, OF_PROMISES),
    rows.some(({ conduct }) => conduct) && table('Conduct', rows, [], OF_PLAY),
  ].filter(Boolean);
}

/**
 * @param {string} title
 * @param {Parameters<typeof conductTables>[0]} rows
 * @param {readonly (typeof COUNTS)[number][]} counts
 * @param {Measure[]} measures
 */
function table(title, rows, counts, measures) {
  const head = [
    counts.map(([, heading]) => h('th', { class: 'number minor' }, heading)),
    measures.map(({ title, meaning }) => h('th', { class: 'number', title: meaning }, title)),
  ];
  const body = rows.map(({ name, display_name, promises, conduct }) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('bdi', { class: 'clipped', title: name }, display_name ?? name)),
      counts.map(([field]) => h('td', { class: 'number minor' }, whole(promises?.[field] ?? 0))),
      measures.map((measure) => h('td', { class: 'number' }, rateCell(conduct?.[measure.field], measure))),
    ),
  );
  const key = measures.map(({ title, meaning }) => [h('strong', {}, `${title}: `), `${meaning}. `]);
  return h(
    'div',
    { class: 'panel' },
    h(
      'div',
      { class: 'scroller', role: 'region', 'aria-label': title, tabindex: 0 },
      h('table', { class: 'conduct' }, h('thead', {}, h('tr', {}, h('th', {}, title), head)), h('tbody', {}, body)),
    ),
    h(
      'p',
      { class: 'footnote muted small' },
      key,
      'Under each figure is its 95% interval, which takes each game as one observation.',
    ),
  );
}

/**
 * @param {Rate | null | undefined} rate
 * @param {Measure} measure
 * @returns {Child}
 */
function rateCell(rate, { isShare }) {
  if (!rate) return '–';
  const shown = (/** @type {number} */ value) =>
    isShare ? fixed(100 * value) : fixed(Math.round(10 * value) / 10 + 0, 1).replace('-', '−');
  return [
    h('strong', {}, shown(rate.value), isShare && '%'),
    h('span', { class: 'muted small' }, `${shown(rate.low)} to ${shown(rate.high)}`),
  ];
}
