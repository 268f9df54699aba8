import { GAMES } from '../games.js';
import { pagedList } from '../lists/paged.js';
import { matchRow } from '../lists/results.js';
import { api, queryField, withQuery } from '../net/api.js';
import { fill } from '../ui/dom.js';
import { pageHead, switcher } from './page.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * @param {{game?: string | null, player?: string}} filter
 * @param {Child} whenEmpty
 */
export function matchList(filter, whenEmpty) {
  return pagedList(async (/** @type {string | null} */ before) => {
    const { matches, next } = await api(withQuery('/api/matches', { ...filter, before, limit: 25 }));
    return { rows: matches.map(matchRow), next };
  }, whenEmpty);
}

/** @param {HTMLElement} main */
export async function matchesPage(main) {
  const game = queryField('game');
  /** @type {[string, string, boolean][]} */
  const games = [...GAMES].map(([name, { title }]) => [title, `/matches?game=${name}`, name === game]);
  const filter = switcher('Game', [['All', '/matches', game === null], ...games]);
  const list = await matchList({ game }, 'No games yet. Start one from the Play page.');
  fill(main, pageHead('Games', 'Everything played in this arena, newest first.', filter), list);
}
