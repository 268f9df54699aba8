import { h } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { playerPath, sideCrest } from './results.js';

/** @import { Match } from '../types.js' */

/**
 * How a finished Diplomacy table placed, and what it paid. It starts folded, so as not to give away the ending.
 * @param {Match} match
 * @param {number[] | null} shares Each seat's part of a pot of 1,000 credits, which a free table shows instead.
 */
export function payoutsPanel({ game, status, seats, stake, rake }, shares) {
  if (game !== 'diplomacy' || status !== 'finished') return null;
  const titles = stake > 0 ? ['Centres', 'Payout', 'Net'] : ['Centres', 'Share'];
  const rows = seats
    .toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    .map(({ seat, name, rank, score, payout, player_id, agent_id }) =>
      h(
        'tr',
        {},
        h('td', {}, rank),
        h(
          'th',
          { scope: 'row', class: 'player-cell' },
          sideCrest(game, seat),
          ' ',
          h('a', { href: playerPath({ name, player_id, agent_id }) }, name),
        ),
        h('td', { class: 'number' }, score),
        h('td', { class: 'number' }, stake > 0 ? whole(payout) : `${(shares?.[seat] ?? 0) / 10}%`),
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
    stake > 0
      ? `Stake ${whole(stake)} each, rake ${whole(rake)}. Credits are not money.`
      : 'A free table. A paid one would split its pot in these shares.';
  return h(
    'details',
    { class: 'payouts panel' },
    h('summary', { class: 'eyebrow' }, 'Result and payouts'),
    h('table', {}, h('thead', {}, head), h('tbody', {}, rows)),
    h('p', { class: 'footnote muted small' }, terms),
  );
}

/** @param {number} amount */
function signed(amount) {
  return `${amount < 0 ? '−' : '+'}${whole(Math.abs(amount))}`;
}
