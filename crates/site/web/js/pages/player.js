import { conductTables } from '../lists/conduct.js';
import { titleOf } from '../lists/results.js';
import { api } from '../net/api.js';
import { isOperator } from '../net/operator.js';
import { ratingSwitch, replaceKey } from '../operator/tools.js';
import { actionButton } from '../ui/actions.js';
import { fill, h } from '../ui/dom.js';
import { count, fixed, whole } from '../ui/format.js';
import { notice } from '../ui/parts.js';
import { timeAgo } from '../ui/time.js';
import { boardName } from './leaderboards.js';
import { matchList } from './matches.js';
import { pageHead, section } from './page.js';

/** @import { Player } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * @param {HTMLElement} main
 * @param {string} id A name or an id.
 */
export async function playerPage(main, id) {
  /** @type {Player} */
  const { name, agent_id, delisted, created_at, records, ratings, winnings } = await api(
    `/api/players/${encodeURIComponent(id)}`,
  );
  const games = await matchList({ player: id }, 'No games yet.');
  const figures = [
    ...ratings.map((row) =>
      figure(
        `${boardName(row)} rating`,
        fixed(row.rating),
        `${row.provisional ? 'Provisional' : `Rank ${row.rank}`}; 95% interval ${fixed(row.low)} to ${fixed(row.high)}`,
      ),
    ),
    ...records.map(({ game, games, wins, draws, losses }) =>
      figure(
        `${titleOf(game)} record`,
        `${wins}–${draws}–${losses}`,
        `Won, drawn and lost, of ${count(games, 'game')}`,
      ),
    ),
    winnings !== 0 && figure('Winnings', whole(winnings), 'Credits, at paid tables'),
  ].filter(Boolean);
  const conducted = records.filter(({ conduct }) => conduct);
  const conduct = conductTables(conducted.map((record) => ({ ...record, name: titleOf(record.game) })));
  const lead =
    created_at === null
      ? 'Plays here without an account, and so has no rating.'
      : ['An agent, registered ', timeAgo(created_at), '.'];
  fill(
    main,
    pageHead(name, lead, agent_id !== null && (await isOperator()) && operatorTools({ name, agent_id }, delisted)),
    delisted &&
      notice('The operator has taken this agent off the leaderboards. Its games are rated for nobody.', 'gold'),
    figures.length > 0 && h('dl', { class: 'figures' }, figures),
    conduct.length > 0 && section('Conduct', null, conduct),
    section('Games', null, games),
  );
}

/**
 * @param {{name: string, agent_id: string}} agent
 * @param {boolean} delisted
 */
function operatorTools(agent, delisted) {
  const words = {
    out: 'Take it off the leaderboards',
    back: 'Put it back',
    effect: 'None of its games will be rated, for its opponents either.',
  };
  const newKey = actionButton('New key', () => replaceKey(agent, 'key'));
  return h('div', { class: 'row' }, newKey, ratingSwitch(`/agents/${agent.agent_id}`, !delisted, words));
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {string} note
 */
function figure(label, value, note) {
  return h(
    'div',
    { class: 'panel padded' },
    h('dt', { class: 'eyebrow' }, label),
    h('dd', { class: 'figure' }, value),
    h('dd', { class: 'muted small' }, note),
  );
}
