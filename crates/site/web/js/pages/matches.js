import { GAMES } from '../games.js';
import { pagedList } from '../lists/paged.js';
import { matchRow } from '../lists/results.js';
import { api, PATIENCE_MS, queryField, withQuery } from '../net/api.js';
import { keepFresh } from '../net/outage.js';
import { fill, h, keepingFocus } from '../ui/dom.js';
import { pageHead, switcher } from './page.js';

/** @import { Match } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const REFRESH_MS = 5000;

/**
 * @param {{game?: string | null, player?: string}} filter
 * @param {Child} whenEmpty
 */
export async function matchList(filter, whenEmpty) {
  /** @type {Map<Match, HTMLElement>} The rows that will not stay true. */
  const unfinished = new Map();
  const rowOf = (/** @type {Match} */ match) => {
    const row = matchRow(match);
    if (match.ended_at === null) unfinished.set(match, row);
    return row;
  };
  const list = await pagedList(async (/** @type {string | null} */ before) => {
    const { matches, next } = await api(withQuery('/api/matches', { ...filter, before, limit: 25 }));
    return { rows: matches.map(rowOf), next };
  }, whenEmpty);

  async function refresh() {
    for (const [match, row] of [...unfinished]) {
      const now = await api(`/api/matches/${match.match_id}`, { patienceMs: PATIENCE_MS });
      if (now.status === match.status) continue;
      unfinished.delete(match);
      keepingFocus(list, () => row.replaceWith(rowOf(now)));
    }
  }

  const trouble = h('div', { class: 'slot' });
  keepFresh(refresh, { everyMs: REFRESH_MS, trouble });
  return h('div', { class: 'stack' }, trouble, list);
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
