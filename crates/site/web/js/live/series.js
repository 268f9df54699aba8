// The standing of a series of Capture the Flag, whose two line-ups swap sides from game to game.

import { sidesOf } from '../lists/results.js';
import { api } from '../net/api.js';
import { h } from '../ui/dom.js';

/** @import { Match } from '../types.js' */

/**
 * @param {Match} match
 * @returns {Promise<Match[]>} Every game of its series, or none if it stands alone.
 */
export async function seriesOf({ series }) {
  const ids = series && series.matches.length > 1 ? series.matches : [];
  return Promise.all(ids.map((id) => api(`/api/matches/${id}`)));
}

/**
 * @param {Match[]} games
 * @param {Match} current
 */
export function seriesPanel(games, current) {
  if (games.length === 0) return null;
  const chips = games.map((game, index) =>
    h(
      'li',
      {},
      h(
        'a',
        { href: `/matches/${game.match_id}`, 'aria-current': game.match_id === current.match_id && 'true' },
        h('span', { class: 'eyebrow' }, `Game ${index + 1}`),
        h('strong', {}, game.status === 'finished' ? scoreOf(game, index) : game.status),
      ),
    ),
  );
  const title = current.game === 'ctf' ? standing(games) : `A series of ${games.length}`;
  return h(
    'section',
    { class: 'series panel', 'aria-label': 'The series' },
    h('h2', {}, title),
    h('ol', { class: 'series-games' }, chips),
  );
}

/**
 * The two line-ups, in the order of the first game.
 * @param {Match} game
 * @param {number} index
 */
function rivals(game, index) {
  return index % 2 === 0 ? sidesOf(game) : sidesOf(game).reverse();
}

/**
 * @param {Match} game
 * @param {number} index
 */
function scoreOf(game, index) {
  return game.game === 'ctf'
    ? rivals(game, index)
        .map(({ score }) => score)
        .join('–')
    : 'over';
}

/** @param {Match[]} games */
function standing(games) {
  const wins = [0, 1].map((rival) => games.filter((game, index) => rivals(game, index)[rival].won).length);
  const [first, second] = sidesOf(games[0]).map(({ name }) => name);
  const line = `${first} ${wins[0]}–${wins[1]} ${second}`;
  if (games.some(({ status }) => status !== 'finished')) return `Series: ${line}`;
  return wins[0] === wins[1]
    ? `Series drawn: ${line}`
    : `${wins[0] > wins[1] ? first : second} wins the series ${Math.max(...wins)}–${Math.min(...wins)}`;
}
