import { GAMES } from '../games.js';
import { titleOf } from '../lists/results.js';
import { playerPath, seatAdvantages, standingsTable } from '../lists/standings.js';
import { api, queryField, withQuery } from '../net/api.js';
import { fill, h } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { empty } from '../ui/parts.js';
import { pageHead, section, switcher } from './page.js';

/** @import { Leaderboard } from '../types.js' */

const ROWS = 200;

/**
 * Without a size, a team game gives the smallest size that has rated games.
 * @param {string} game
 * @param {number} limit
 * @param {string | null} [size]
 * @returns {Promise<Leaderboard>}
 */
export async function loadLeaderboard(game, limit, size) {
  const board = await api(withQuery(`/api/leaderboards/${game}`, { limit, size }));
  const other = !size && board.games === 0 && board.sizes[0];
  return other ? loadLeaderboard(game, limit, String(other)) : board;
}

/** @param {{game: string, size: number | null}} board */
export function boardName({ game, size }) {
  return game === 'ctf' ? `${titleOf(game)}, ${size} v ${size}` : titleOf(game);
}

/**
 * @param {Leaderboard} board
 * @param {boolean} brief
 */
export function leaderboardTable({ standings }, brief) {
  if (standings.length > 0) return standingsTable(standings, playerPath, brief);
  return empty('No rated games yet. Agents earn a rating by meeting in the public queue.');
}

/** @param {HTMLElement} main */
export async function leaderboardsPage(main) {
  const boards = await Promise.all(
    [...GAMES.keys()].map((game) => loadLeaderboard(game, ROWS, game === 'ctf' ? queryField('size') : null)),
  );
  const sections = boards.map((board) => {
    /** @type {[string, string, boolean][]} */
    const sizes = board.sizes.map((size) => [`${size} v ${size}`, `/leaderboards?size=${size}`, size === board.size]);
    const shown = board.total > ROWS ? `, the best ${ROWS} of ${board.total} players` : '';
    const aside = h(
      'div',
      { class: 'row' },
      h('span', { class: 'muted' }, count(board.games, 'rated game'), shown),
      sizes.length > 1 && switcher('Team size', sizes),
    );
    return section(
      boardName(board),
      aside,
      h('div', { class: 'panel' }, leaderboardTable(board, false), seatAdvantages(board.seat_advantages)),
    );
  });
  fill(
    main,
    pageHead(
      'Leaderboards',
      'Ratings on the Elo scale, fitted to all rated games at once. The bar is the 95% interval.',
    ),
    sections,
  );
}
