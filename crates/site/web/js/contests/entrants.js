// The organiser's table of entrants.

import { withQuery } from '../net/api.js';
import { asOperator, operatorKey } from '../net/operator.js';
import { replaceKey } from '../operator/tools.js';
import { actionButton } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { empty, field, tag } from '../ui/parts.js';
import { cardTable } from '../ui/table.js';
import { timeAgo } from '../ui/time.js';
import { contestPath, entrantLink } from './parts.js';
import { showSource } from './source.js';

/** @import { ContestEntrant, ContestOverview } from '../wire.js' */

/**
 * @param {ContestOverview} overview
 * @param {() => Promise<unknown>} refresh
 */
export function entrantsTable({ id, game, status, entries, origin }, refresh) {
  if (entries.length === 0) return empty('Nobody has entered yet.');

  /** @param {ContestEntrant} entrant */
  function row(entrant) {
    const { name, agent_id, removed, versions, current, uploaded_at } = entrant;
    const change = (/** @type {object} */ json) =>
      asOperator(`/api/operator${contestPath(id)}/entrants/${agent_id}`, { method: 'PATCH', json }).then(refresh);
    const rename = async () => {
      const input = h('input', { class: 'input', required: true, maxlength: 64, value: name });
      if (await ask(`Rename ${name}`, field('New name', input), { yes: 'Rename' })) await change({ name: input.value });
    };
    const remove = async () => {
      const restarts = status === 'final' || (status === 'over' && game === 'diplomacy');
      const effect = restarts
        ? 'The final is played again without it.'
        : 'Its games stop counting, for its opponents too.';
      const text = `${effect} You can put it back.`;
      if (await ask(`Remove ${name}?`, text, { yes: 'Remove' })) await change({ removed: true });
    };
    /** @type {(label: string, act: () => Promise<unknown>) => HTMLElement} */
    const action = (label, act) => actionButton(label, act, `${label}: ${name}`);
    const actions = [
      versions > 0 &&
        action('Source', () => showSource(id, entrant, { version: current ?? versions, key: operatorKey() })),
      action('Rename', rename),
      action('New link', () => replaceKey(entrant, 'link', (key) => entrantLink(id, key, origin)).then(refresh)),
      removed ? action('Put back', () => change({ removed: false })) : action('Remove', remove),
    ];
    const games = h('a', { href: withQuery(`${contestPath(id)}/games`, { player: name }) }, name);
    const uploads = uploaded_at && [`${versions}, the latest `, timeAgo(Date.parse(uploaded_at))];
    return {
      key: agent_id,
      cells: [games, uploads, h('div', { class: 'row' }, stateOf(id, entrant)), h('div', { class: 'row' }, actions)],
    };
  }

  const byName = [...entries].sort((a, b) => a.name.localeCompare(b.name));
  return cardTable(['Entrant', 'Uploads', 'State', ''], byName.map(row));
}

/**
 * @param {string} id
 * @param {ContestEntrant} entrant
 */
function stateOf(id, { removed, versions, current, problem, fault, fault_game }) {
  if (removed) return tag('Removed', 'bad');
  const detail = (/** @type {import('../ui/dom.js').Child} */ text) => h('span', { class: 'small problem-text' }, text);
  return [
    current === null
      ? tag(versions > 0 ? 'Nothing plays' : 'No upload', 'gold')
      : tag(`Version ${current} plays`, 'good'),
    problem !== null && detail(`Version ${versions} did not pass: ${problem}`),
    fault !== null &&
      detail([h('a', { href: `${contestPath(id)}/games/${fault_game}` }, 'A fault in play'), `: ${fault}`]),
  ];
}
