import { pagedList } from '../lists/paged.js';
import { titleOf } from '../lists/results.js';
import { api, withQuery } from '../net/api.js';
import { asOperator, keepOperatorKey, operatorKey } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { ago, count, whole } from '../ui/format.js';
import { tag } from '../ui/parts.js';
import { pageHead } from './page.js';

/**
 * @typedef {object} Tournament
 * @property {number} id
 * @property {string} game
 * @property {string} format
 * @property {string} rules_version
 * @property {{map?: string}} options
 * @property {string[]} entrants
 * @property {number} scheduled
 * @property {number} stored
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
  finished,
  published,
  started_at,
  rules_version,
  options,
}) {
  return [
    tag(format.replace('_', ' ')),
    tag(options.map ?? rules_version),
    tag(count(entrants.length, 'entrant')),
    finished ? tag(count(stored, 'game')) : tag(`${whole(stored)} of ${count(scheduled, 'game')}`, 'gold'),
    !published && tag('Not published'),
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

/** Says what a visitor is not shown and how to see it, or that the reader is the operator. */
export async function accessNote() {
  const key = operatorKey();
  const isOperator = key !== null && (await api('/api/site/operator', { key }).catch(() => false));
  const publish = h('code', {}, 'tiltyard history publish N');
  const text = isOperator
    ? ['As the operator, you see every tournament, with its logs. ', publish, ' shows one to visitors, without them.']
    : [
        'You see only published tournaments, without their logs. To see the rest, open the link that ',
        h('code', {}, 'tiltyard serve'),
        ' prints, or enter the operator’s key. ',
        publish,
        ' shows a tournament to everyone.',
      ];
  const signIn = () =>
    asOperator('/api/site/operator').then(
      () => location.reload(),
      () => {},
    );
  const signOut = () => {
    keepOperatorKey(null);
    location.reload();
  };
  const button = h(
    'button',
    { type: 'button', class: 'button compact', onclick: isOperator ? signOut : signIn },
    isOperator ? 'Forget the key' : 'Enter the key',
  );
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
