// What the operator does alike for a contest and for the public leaderboards.

import { asOperator } from '../net/operator.js';
import { actionButton, tell } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { empty, snippet, tag } from '../ui/parts.js';
import { timeAgo } from '../ui/time.js';

/** @import { Action } from '../wire.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {[text: string, href: string]} Link */
/** @typedef {{players: Link[], label?: string, evidence: string, games: Link[]}} Pair */

/**
 * @param {{name: string, agent_id: string}} agent
 * @param {string} noun What the agent's owner gets.
 * @param {(key: string) => string} [wrap] Makes that of a key.
 */
export async function replaceKey({ name, agent_id }, noun, wrap = (key) => key) {
  const warning = `The old ${noun} stops working at once. Make sure that it is the owner who asks.`;
  if (!(await ask(`Give ${name} a new ${noun}?`, warning, { yes: `Replace the ${noun}` }))) return;
  const { api_key } = await asOperator(`/api/operator/agents/${agent_id}/key`, { json: {} });
  const text = h('p', {}, 'It is shown only this once. Send it to its owner alone.');
  await tell(`The new ${noun} of ${name}`, [text, snippet(wrap(api_key), `Copy the ${noun}`)]);
}

/**
 * A button that takes an agent or a match out of the ratings, or puts it back.
 * @param {string} path Its path among the operator's routes.
 * @param {boolean} counts Whether it is in the ratings now.
 * @param {{out: string, back: string, effect: string}} words
 */
export function ratingSwitch(path, counts, { out, back, effect }) {
  return actionButton(counts ? out : back, async () => {
    if (counts && !(await ask(`${out}?`, `${effect} You can undo this.`, { yes: out }))) return;
    await asOperator(`/api/operator${path}/rating`, { method: counts ? 'DELETE' : 'PUT' });
    location.reload();
  });
}

/**
 * It reads every game, so it runs only when asked to.
 * @param {() => Promise<Pair[]>} audit
 */
export function auditPanel(audit) {
  const found = h('div', { class: 'stack slot', role: 'status' });
  const links = (/** @type {Link[]} */ all, /** @type {string} */ between) =>
    all.map(([text, href], index) => [index > 0 && between, h('a', { href, dir: 'auto' }, text)]);
  const item = (/** @type {Pair} */ { players, label, evidence, games }) =>
    h(
      'li',
      { class: 'stack' },
      h('p', {}, h('strong', {}, links(players, ' and ')), ' ', label && tag(label)),
      h('p', {}, evidence),
      games.length > 0 && h('p', { class: 'small' }, 'See ', links(games, ', '), '.'),
    );
  const look = async () => {
    const pairs = await audit();
    fill(
      found,
      pairs.length > 0 ? h('ul', { class: 'kept suspicions' }, pairs.map(item)) : empty('No pair looks suspicious.'),
    );
  };
  const text =
    'It lists pairs with nearly the same source, and those where one loses to or supports the other far more than its other games explain. That is evidence, not proof: you decide.';
  return h(
    'div',
    { class: 'panel padded stack' },
    h('p', { class: 'muted' }, text),
    h('div', { class: 'row' }, actionButton('Look for suspicious pairs', look)),
    found,
  );
}

/** @param {Action[]} actions */
export function actionLog(actions) {
  const rows = actions.map(({ at, what }) =>
    h(
      'li',
      { class: 'result' },
      h('span', { class: 'entry' }, what),
      h('span', { class: 'result-facts' }, timeAgo(at)),
    ),
  );
  return rows.length > 0 ? h('ol', { class: 'results' }, rows) : empty('Nothing yet.');
}
