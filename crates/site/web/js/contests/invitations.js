// The organiser invites a class, and hands out its links.

import { asOperator } from '../net/operator.js';
import { failureNotice } from '../net/outage.js';
import { actionButton, actionForm } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { dropZone } from '../ui/drop.js';
import { count } from '../ui/format.js';
import { copy, field, notice, smallButton } from '../ui/parts.js';

/** @import { ContestInvitation } from '../wire.js' */

/**
 * @param {string} base The contest's path among the operator's routes.
 * @param {() => Promise<unknown>} refresh
 */
export function inviteForm(base, refresh) {
  const outcome = h('div', { class: 'slot' });
  const names = h('textarea', { class: 'input', rows: 3, required: true });

  /** @param {Parameters<typeof asOperator>} call */
  async function invite(...call) {
    fill(outcome);
    const { invitations } = await asOperator(...call);
    fill(outcome, notice(`${count(invitations.length, 'invitation')} ready. Send each person their own link.`, 'good'));
    await refresh();
  }

  const take = (/** @type {File} */ file) =>
    invite(`${base}/class-list`, { body: file }).catch((error) => fill(outcome, failureNotice(error)));
  const typed = actionForm('Invite', field('Or type names, one on each line', names), async () => {
    await invite(`${base}/invitations`, { json: { names: names.value.split('\n').filter((line) => line.trim()) } });
    names.value = '';
  });
  return h(
    'div',
    { class: 'stack' },
    dropZone('Drop a class list here, saved as CSV', '.csv,.tsv,.txt', take),
    typed,
    outcome,
  );
}

/**
 * @param {ContestInvitation[]} invitations
 * @param {string} base
 * @param {() => Promise<unknown>} refresh
 */
export function waitingList(invitations, base, refresh) {
  const withdraw = async (/** @type {string} */ name, /** @type {string} */ code) => {
    if (await ask(`Withdraw the invitation of ${name}?`, 'Its link stops working.', { yes: 'Withdraw it' }))
      await asOperator(`${base}/invitations/${code}`, { method: 'DELETE' }).then(refresh);
  };
  const waiting = invitations.filter(({ used }) => !used);
  if (invitations.length === 0) return null;
  const rows = waiting.map(({ name, code, url }) =>
    h(
      'li',
      { class: 'row', 'data-key': code },
      h('strong', { dir: 'auto' }, name),
      smallButton('Copy the link', () => copy(url, 'Link'), `Copy the link for ${name}`),
      actionButton('Withdraw', () => withdraw(name, code), `Withdraw: ${name}`),
    ),
  );
  const isLocal = /^http:\/\/(127\.|localhost|\[::1\])/.test(invitations[0].url);
  const advice = [
    'These links work only on this machine. For others, start the server with ',
    h('code', {}, '--listen 0.0.0.0:7878'),
    ', and copy them again.',
  ];
  return [
    isLocal && waiting.length > 0 && notice(advice, 'gold'),
    h(
      'p',
      { class: 'muted small' },
      `${invitations.length - waiting.length} of ${count(invitations.length, 'invitation')} used.`,
    ),
    rows.length > 0 && h('ul', { class: 'kept waiting' }, rows),
  ];
}
