import { pagedList } from '../lists/paged.js';
import { titleOf } from '../lists/results.js';
import { api, withQuery } from '../net/api.js';
import { isOperator, keepOperatorKey, operatorKey, signIn } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { count, whole } from '../ui/format.js';
import { smallButton, tag } from '../ui/parts.js';
import { timeAgo } from '../ui/time.js';
import { pageHead } from './page.js';

/**
 * @typedef {object} Tournament
 * @property {number} id
 * @property {string} game
 * @property {string} format
 * @property {string} rules_version
 * @property {Record<string, any>} options
 * @property {number} rounds
 * @property {number} seed
 * @property {string[]} entrants
 * @property {number} scheduled
 * @property {number} stored The games that have a result.
 * @property {number} voided
 * @property {boolean} finished
 * @property {boolean} published
 * @property {number} started_at Unix seconds.
 * @property {string | null} conclusion
 */

const PAGE = 25;

/** @param {Tournament} tournament */
export function tournamentFacts({
  format,
  entrants,
  scheduled,
  stored,
  voided,
  finished,
  published,
  started_at,
  rules_version,
  options,
}) {
  return [
    tag(format.replace('_', ' ')),
    tag(options.map?.name ?? options.map ?? rules_version),
    tag(count(entrants.length, 'entrant')),
    finished && voided === 0
      ? tag(count(stored, 'game'))
      : tag(`${whole(stored)} of ${count(scheduled, 'game')}`, 'gold'),
    voided > 0 && tag(`${whole(voided)} void`, 'bad'),
    !published && tag('Not published'),
    timeAgo(1000 * started_at),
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

/** Says what a visitor is not shown and how to see it, or that the reader is the operator. */
export async function accessNote() {
  const isSignedIn = await isOperator();
  const publish = h('code', {}, 'tiltyard history publish N');
  const text = isSignedIn
    ? ['As the operator, you see every tournament, with its logs. ', publish, ' shows one to visitors, without them.']
    : [
        'You see only published tournaments, without their logs. To see the rest, open the link that ',
        h('code', {}, 'tiltyard serve'),
        ' prints, or enter the operator’s key. ',
        publish,
        ' shows a tournament to everyone.',
      ];
  const signOut = () => {
    keepOperatorKey(null);
    location.reload();
  };
  const button = isSignedIn ? smallButton('Forget the key', signOut) : smallButton('Enter the key', signIn);
  return h('div', { class: 'access-note panel padded' }, h('p', { class: 'muted small' }, text), button);
}

/** @param {HTMLElement} main */
export async function tournamentsPage(main) {
  const list = await pagedList(
    async (/** @type {number | null} */ before) => {
      const path = withQuery('/api/site/tournaments', { before, limit: PAGE + 1 });
      /** @type {Tournament[]} */
      const found = await api(path, { key: operatorKey() });
      return { rows: found.slice(0, PAGE).map(tournamentRow), next: found.length > PAGE ? found[PAGE - 1].id : null };
    },
    ['None to show. ', h('code', {}, 'tiltyard tournament ctf bots/'), ' ranks a folder of bots.'],
  );
  const head = pageHead('Tournaments', 'Those run from the command line on this arena’s data folder.');
  fill(main, head, list, await accessNote());
}
