import { h } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { sideCrest } from './results.js';
import { playerPath } from './standings.js';

/** @import { Match } from '../types.js' */

/**
 * How a finished Diplomacy table placed, and what it paid. It stays folded, so as not to give away the ending.
 * @param {Match} match
 * @param {boolean} open
 */
export function payoutsPanel({ game, status, seats, stake, rake }, open) {
  if (game !== 'diplomacy' || status !== 'finished') return null;
  const titles = ['Centres', 'Payout', ...(stake > 0 ? ['Net'] : [])];
  const rows = seats
    .toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    .map(({ seat, name, rank, score, payout }) =>
      h(
        'tr',
        {},
        h('td', {}, rank),
        h(
          'th',
          { scope: 'row', class: 'player-cell' },
          sideCrest(game, seat),
          ' ',
          h('a', { href: playerPath(name) }, name),
        ),
        h('td', { class: 'number' }, score),
        h('td', { class: 'number' }, stake > 0 ? whole(payout) : '–'),
        stake > 0 &&
          h('td', { class: 'number', 'data-tone': payout >= stake ? 'good' : 'bad' }, signed(payout - stake)),
      ),
    );
  const head = h(
    'tr',
    {},
    h('th', {}, 'Rank'),
    h('th', {}, 'Player'),
    titles.map((title) => h('th', { class: 'number' }, title)),
  );
  const terms =
    stake > 0 ? `Stake ${whole(stake)} each, rake ${whole(rake)}. Credits are not money.` : 'A free table has no pot.';
  return h(
    'details',
    { class: 'payouts panel', open },
    h('summary', { class: 'eyebrow' }, 'Result and payouts'),
    h('table', {}, h('thead', {}, head), h('tbody', {}, rows)),
    h('p', { class: 'footnote muted small' }, terms),
  );
}

/** @param {number} amount */
function signed(amount) {
  return `${amount < 0 ? '−' : '+'}${whole(Math.abs(amount))}`;
}
