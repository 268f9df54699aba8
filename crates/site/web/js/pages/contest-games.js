// A contest's games: the list, and each one's replay.

import { contestGameRow } from '../contests/games.js';
import { contestPath, entrantKey } from '../contests/parts.js';
import { pagedList } from '../lists/paged.js';
import { api, queryField, withQuery } from '../net/api.js';
import { asOperator, isOperator, operatorKey } from '../net/operator.js';
import { actionButton } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { asSentence } from '../ui/format.js';
import { field, notice, tag } from '../ui/parts.js';
import { setTitle } from '../ui/title.js';
import { viewerHead } from '../viewer/layout.js';
import { createReplay, replayFacts } from '../viewer/replay.js';
import { pageHead, switcher } from './page.js';
import { loadStoredReplay } from './replays.js';

/** @import { Contest, ContestGame, ContestGames } from '../wire.js' */

const PAGE = 25;

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function contestGamesPage(main, id) {
  const path = `${contestPath(id)}/games`;
  const [player, version, lost] = ['player', 'version', 'lost'].map(queryField);
  /** @type {Contest} */
  const contest = await api(`/api${contestPath(id)}`);
  const list = await pagedList(async (/** @type {string | null} */ before) => {
    /** @type {ContestGames} */
    const { games, next } = await api(withQuery(`/api${path}`, { player, version, lost, before, limit: PAGE }));
    return { rows: games.map((game) => contestGameRow(contest, game)), next };
  }, 'No such games.');
  const filter =
    player &&
    switcher('Which games', [
      ['All', withQuery(path, { player, version }), !lost],
      ['Lost', withQuery(path, { player, version, lost: 'true' }), Boolean(lost)],
    ]);
  const title = player ? `Games of ${player}${version ? `, version ${version}` : ''}` : 'Games';
  fill(main, pageHead(title, h('a', { href: contestPath(id) }, contest.title), filter), list);
}

/**
 * @param {HTMLElement} main
 * @param {string} id
 * @param {string} number
 */
export async function contestGamePage(main, id, number) {
  const path = `${contestPath(id)}/games/${encodeURIComponent(number)}`;
  const isOrganiser = await isOperator();
  const key = isOrganiser ? operatorKey() : entrantKey(id);
  /** @type {[Contest, ContestGame]} */
  const [contest, game] = await Promise.all([api(`/api${contestPath(id)}`), api(`/api${path}`, { key })]);

  async function voidIt() {
    const reason = h('input', { class: 'input', maxlength: 200 });
    const contents = [
      h('p', {}, 'It will count for nobody. This cannot be undone.'),
      field('Why, for everyone to read', reason),
    ];
    if (!(await ask(`Void game ${number}?`, contents, { yes: 'Void it' }))) return;
    await asOperator(withQuery(`/api/operator${path}`, { reason: reason.value }), { method: 'DELETE' });
    location.reload();
  }

  const actions = [
    isOrganiser && !game.void && game.stage !== 'trial' && actionButton('Void this game', voidIt),
    h('a', { class: 'button compact', href: contestPath(id) }, 'Standings'),
  ];
  const stage = tag({ ladder: 'Ladder', final: 'Final', trial: 'Trial, not rated' }[game.stage]);
  const voided = game.void && notice(`This game does not count. ${asSentence(game.reason)}`, 'gold');
  setTitle(`${contest.title}, game ${number}`);
  if (!game.replay) {
    const result = h('ol', { class: 'results panel' }, contestGameRow(contest, game));
    const pruned = h(
      'p',
      { class: 'muted' },
      'Only the result of this game is kept. Newer replays have taken its room.',
    );
    return fill(main, viewerHead(contest.title, stage, actions), voided, result, pruned);
  }
  const { timeline, stateAt, downloads } = await loadStoredReplay(`${id}.${number}`, key);
  const head = viewerHead(contest.title, [stage, replayFacts(timeline)], [downloads, actions]);
  fill(main, head, voided, createReplay(timeline, { stateAt }));
}
