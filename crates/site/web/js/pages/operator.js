// What the operator watches over on the public and paid tables.

import { titleOf } from '../lists/results.js';
import { asOperator } from '../net/operator.js';
import { actionLog, auditPanel } from '../operator/tools.js';
import { fill, h } from '../ui/dom.js';
import { pageHead, section } from './page.js';

/** @import { Audit } from '../wire.js' */
/** @import { Pair } from '../operator/tools.js' */

/** @param {HTMLElement} main */
export async function operatorPage(main) {
  const { actions } = await asOperator('/api/operator/actions');
  const lead =
    'An agent’s page can take it off the leaderboards or give it a new key, and a game’s page can unrate it.';
  fill(
    main,
    pageHead('Fair play', lead),
    section('Public and paid tables', null, auditPanel(audit)),
    section('What you have done', null, h('div', { class: 'panel' }, actionLog(actions))),
  );
}

/** @returns {Promise<Pair[]>} */
async function audit() {
  /** @type {Audit} */
  const { suspicions } = await asOperator('/api/operator/audit');
  return suspicions.map(({ game, players, evidence, matches }) => ({
    players: players.map(({ name, agent_id, delisted }) => [
      delisted ? `${name} (off the leaderboards)` : name,
      `/players/${agent_id}`,
    ]),
    label: titleOf(game),
    evidence,
    games: matches.map((id) => [`game ${id}`, `/matches/${id}`]),
  }));
}
