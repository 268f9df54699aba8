import { pagedList } from '../lists/paged.js';
import { titleOf } from '../lists/results.js';
import { api, withQuery } from '../net/api.js';
import { fill, h } from '../ui/dom.js';
import { ago, count, whole } from '../ui/format.js';
import { tag } from '../ui/parts.js';
import { pageHead } from './page.js';

/**
 * @typedef {object} Tournament
 * @property {number} id
 * @property {string} game
 * @property {string} format
 * @property {string[]} entrants
 * @property {number} scheduled
 * @property {number} stored
 * @property {boolean} finished
 * @property {number} started_at Unix seconds.
 * @property {string | null} conclusion
 */

const PAGE = 25;

/** @param {Tournament} tournament */
export function tournamentFacts({ format, entrants, scheduled, stored, finished, started_at }) {
  return [
    tag(format.replace('_', ' ')),
    tag(count(entrants.length, 'entrant')),
    finished ? tag(count(stored, 'game')) : tag(`${whole(stored)} of ${count(scheduled, 'game')}`, 'gold'),
    h('span', {}, ago(1000 * started_at)),
  ];
}

/** @param {Tournament} tournament */
export function tournamentRow(tournament) {
  const { id, game, entrants } = tournament;
  const summary = h(
    'span',
    { class: 'entry' },
    h('strong', {}, `#${id}`),
    h('span', { class: 'clipped' }, entrants.join(', ')),
  );
  const facts = h('span', { class: 'result-facts' }, h('strong', {}, titleOf(game)), tournamentFacts(tournament));
  return h('li', {}, h('a', { class: 'result', href: `/tournaments/${id}` }, summary, facts));
}

/** @param {HTMLElement} main */
export async function tournamentsPage(main) {
  const list = await pagedList(
    async (/** @type {number | null} */ before) => {
      /** @type {Tournament[]} */
      const found = await api(withQuery('/api/site/tournaments', { before, limit: PAGE + 1 }));
      return { rows: found.slice(0, PAGE).map(tournamentRow), next: found.length > PAGE ? found[PAGE - 1].id : null };
    },
    [
      'None yet. ',
      h('code', {}, 'tiltyard tournament ctf bots/'),
      ' ranks a folder of bots, and its results appear here.',
    ],
  );
  fill(main, pageHead('Tournaments', 'Those run from the command line on this arena’s data folder.'), list);
}
