import { GAMES } from '../games.js';
import { conductTables } from '../lists/conduct.js';
import { playerPath, titleOf } from '../lists/results.js';
import { seatAdvantages, standingsTable } from '../lists/standings.js';
import { api, PATIENCE_MS, queryField, withQuery } from '../net/api.js';
import { isOperator } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { empty } from '../ui/parts.js';
import { pageHead, section, switcher } from './page.js';

/** @import { Leaderboard } from '../types.js' */

const ROWS = 100;

/**
 * Without a size, a team game gives the smallest size that has rated games.
 * @param {string} game
 * @param {{limit: number, offset?: number, size?: string | null}} query
 * @returns {Promise<Leaderboard>}
 */
export async function loadLeaderboard(game, query) {
  const board = await api(withQuery(`/api/leaderboards/${game}`, query), { patienceMs: 4 * PATIENCE_MS });
  const other = !query.size && board.games === 0 && board.sizes[0];
  return other ? loadLeaderboard(game, { ...query, size: String(other) }) : board;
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
  if (standings.length === 0) return empty('No rated games yet. Agents earn a rating by meeting in the public queue.');
  const rows = standings.map((row) => (row.provisional ? { ...row, rank: 0, lab: 'Provisional' } : row));
  const rule = 'An agent is provisional, and has no rank, until it has met five different opponents who play.';
  const hasProvisional = standings.some(({ provisional }) => provisional);
  return [
    standingsTable(rows, playerPath, brief),
    hasProvisional && !brief && h('p', { class: 'footnote muted small' }, rule),
  ];
}

/** @param {HTMLElement} main */
export async function leaderboardsPage(main) {
  const sections = await Promise.all([...GAMES.keys()].map(boardSection));
  fill(
    main,
    pageHead(
      'Leaderboards',
      'Ratings on the Elo scale, fitted to all rated games at once. The bar is the 95% interval.',
      (await isOperator()) && h('a', { class: 'button', href: '/fair-play' }, 'Fair play'),
    ),
    sections,
  );
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** @param {string} game Its page is in the address, as in `?diplomacy=2`. */
async function boardSection(game) {
  const load = (/** @type {number} */ page) =>
    loadLeaderboard(game, { limit: ROWS, offset: (page - 1) * ROWS, size: game === 'ctf' ? queryField('size') : null });
  const asked = /^[1-9]\d{0,5}$/.test(queryField(game) ?? '') ? Number(queryField(game)) : 1;
  const found = await load(asked);
  const pages = Math.ceil(found.total / ROWS) || 1;
  const page = Math.min(asked, pages);
  const board = page === asked ? found : await load(page);
  const address = (/** @type {Record<string, number | null>} */ change) =>
    `${withQuery('/leaderboards', { ...Object.fromEntries(new URLSearchParams(location.search)), ...change })}#${game}`;

  /** @type {[string, string, boolean][]} */
  const sizes = board.sizes.map((size) => [`${size} v ${size}`, address({ size, [game]: null }), size === board.size]);
  /** @type {[string, string, boolean][]} */
  const pageLinks = Array.from({ length: pages }, (_, index) => [
    `${index * ROWS + 1}–${Math.min(board.total, (index + 1) * ROWS)}`,
    address({ [game]: index + 1 }),
    index + 1 === page,
  ]);
  const aside = h(
    'div',
    { class: 'row' },
    h('span', { class: 'muted' }, count(board.games, 'rated game')),
    sizes.length > 1 && switcher('Team size', sizes),
  );
  const element = section(
    boardName(board),
    aside,
    h('div', { class: 'panel' }, leaderboardTable(board, false), seatAdvantages(board.seat_advantages)),
    conductTables(board.standings),
    pages > 1 && switcher(`Pages of ${titleOf(game)}`, pageLinks),
  );
  element.id = game;
  return element;
}
