// The standing of a series. In Capture the Flag, two line-ups swap sides from game to game.

import { sidesOf, tieBreakOf } from '../lists/results.js';
import { api } from '../net/api.js';
import { fill, h, keepingFocus } from '../ui/dom.js';

/** @import { Match } from '../types.js' */

const STATES = { waiting: 'To come', live: 'Playing', void: 'Stopped' };

/**
 * Its element is null for a game that stands alone.
 * @param {Match} current
 */
export async function loadSeries(current) {
  const ids = current.series?.matches ?? [];
  if (ids.length < 2) return { element: null, update() {} };
  /** @type {Match[]} */
  const games = await Promise.all(ids.map((id) => api(`/api/matches/${id}`)));
  const element = h('section', { class: 'series panel', 'aria-label': 'The series' });

  function draw() {
    const rows = games.map((game, index) =>
      h(
        'li',
        {},
        h(
          'a',
          { href: `/matches/${game.match_id}`, 'aria-current': game.match_id === current.match_id && 'true' },
          h('span', { class: 'eyebrow' }, `Game ${index + 1}`),
          h('span', {}, game.status === 'finished' ? resultOf(game) : STATES[game.status]),
        ),
      ),
    );
    const title = current.game === 'ctf' ? standing(games) : `A series of ${games.length}`;
    keepingFocus(element, () => fill(element, h('h2', {}, title), h('ol', { class: 'series-games' }, rows)));
  }

  draw();
  return {
    element,
    /** @param {Match} game One of the series, as it is now. */
    update(game) {
      Object.assign(games[ids.indexOf(game.match_id)], game);
      draw();
    },
  };
}

/**
 * The winner by name, and its own score first, since sides and seats change from game to game.
 * @param {Match} game
 */
function resultOf(game) {
  const sides = sidesOf(game).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const [{ name, won, score }] = sides;
  if (game.game !== 'ctf') return won ? [h('strong', {}, name), ` won with ${score} centres`] : 'First place shared';
  const scores = sides.map((side) => side.score).join('–');
  return won ? [h('strong', {}, name), ` won ${tieBreakOf(game) ?? scores}`] : `Drawn ${scores}`;
}

/** @param {Match[]} games */
function standing(games) {
  const rivals = games.map((game, index) => (index % 2 === 0 ? sidesOf(game) : sidesOf(game).reverse()));
  const wins = [0, 1].map((rival) => rivals.filter((sides) => sides[rival].won).length);
  const [first, second] = rivals[0].map(({ name }) => name);
  const line = `${first} ${wins[0]}–${wins[1]} ${second}`;
  if (games.some(({ status }) => status === 'void')) return `Series stopped: ${line}`;
  if (games.some(({ status }) => status !== 'finished')) return `Series: ${line}`;
  return wins[0] === wins[1]
    ? `Series drawn: ${line}`
    : `${wins[0] > wins[1] ? first : second} wins the series ${Math.max(...wins)}–${Math.min(...wins)}`;
}
