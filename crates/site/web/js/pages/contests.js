import { createForm } from '../contests/create.js';
import { contestFacts, contestPath } from '../contests/parts.js';
import { api } from '../net/api.js';
import { isOperator, signIn } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { empty, smallButton } from '../ui/parts.js';
import { pageHead, section } from './page.js';

/** @import { AboutContest } from '../wire.js' */

/** @param {HTMLElement} main */
export async function contestsPage(main) {
  /** @type {[{contests: AboutContest[]}, boolean]} */
  const [{ contests }, isOrganiser] = await Promise.all([api('/api/contests'), isOperator()]);
  const rows = contests.map((contest) =>
    h(
      'li',
      {},
      h(
        'a',
        { class: 'result', href: contestPath(contest.id) },
        h('strong', { class: 'entry', dir: 'auto' }, contest.title),
        h('span', { class: 'result-facts' }, contestFacts(contest)),
      ),
    ),
  );
  const note = h('p', { class: 'muted small' }, 'The server’s operator creates and runs contests.');
  fill(
    main,
    pageHead('Contests', 'Upload a bot, watch it climb the ladder, and meet everyone in the final.'),
    rows.length > 0
      ? h('ol', { class: 'results panel' }, rows)
      : h('div', { class: 'panel' }, empty('There are no contests yet.')),
    isOrganiser
      ? section('A new contest', null, h('div', { class: 'panel padded' }, await createForm()))
      : h('div', { class: 'access-note panel padded' }, note, smallButton('Enter the operator’s key', signIn)),
  );
}
