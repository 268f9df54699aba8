// How a visitor becomes an entrant: by an invitation, by an entrant's own link, or by choosing a name.

import { api, hasStatus } from '../net/api.js';
import { failureNotice } from '../net/outage.js';
import { actionForm } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { field, notice, snippet } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';
import { contestPath, entrantKey, entrantLink, keepEntrantKey, takesEntries } from './parts.js';

/** @import { AboutContest, Entry, Greeting } from '../wire.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {{key: string, entry: Entry}} Entrant */

const SECRET = /^#(invitation|entrant)=([\w-]+)/;

/** Pasting a link into a tab that shows the contest loads nothing by itself. */
export function reloadOnLinks() {
  addEventListener('hashchange', () => SECRET.test(location.hash) && location.reload());
}

/**
 * Who the reader is, or else what they can do to enter.
 * @param {AboutContest} contest
 * @param {(key: string) => Promise<unknown>} onEntered
 * @returns {Promise<{entrant?: Entrant, panel?: Child}>}
 */
export async function arrive(contest, onEntered) {
  const { id } = contest;
  const [, kind, secret] = SECRET.exec(location.hash) ?? [];
  const [hadKey, known] = [entrantKey(id) !== null, await entrantWith(id, entrantKey(id))];
  const become = async (/** @type {string} */ key) => {
    // Where the browser keeps nothing, the address is the one place for the key.
    readdress(keepEntrantKey(id, key) ? contestPath(id) : entrantLink(id, key));
  };
  const enter = async (/** @type {{api_key: string}} */ { api_key }) => become(api_key).then(() => onEntered(api_key));

  if (kind === 'entrant') {
    const linked = await entrantWith(id, secret);
    if (!linked)
      return { entrant: known, panel: notice('That link no longer works. The organiser can give you a new one.') };
    const isOther = known && known.entry.agent_id !== linked.entry.agent_id;
    if (isOther && !(await mayLeave(id, known, `Go on as ${linked.entry.name}`))) {
      readdress(contestPath(id));
      return { entrant: known };
    }
    return become(secret).then(() => ({ entrant: linked }));
  }
  if (kind === 'invitation') {
    try {
      /** @type {Greeting} */
      const { name, used } = await api(`/api/invitations/${secret}`);
      if (used && known?.entry.name === name) return become(known.key).then(() => ({ entrant: known }));
      if (used) return { entrant: known, panel: usedNotice(name) };
      const accept = async () => {
        const now = await entrantWith(id, entrantKey(id));
        if (!now || (await mayLeave(id, now, `Enter as ${name}`)))
          await enter(await api(`/api/invitations/${secret}`, { json: {} }));
      };
      const text = h('p', {}, 'This invitation is for ', h('strong', { dir: 'auto' }, name), '. It works once.');
      return { panel: card('You are invited', actionForm('Accept the invitation', text, accept)) };
    } catch (error) {
      return { entrant: known, panel: failureNotice(error) };
    }
  }
  if (known) return { entrant: known };
  const lost =
    hadKey && notice('The key in this browser no longer works. The organiser can give you a new link.', 'gold');
  return { panel: [lost, takesEntries(contest) && (contest.entry === 'open' ? nameCard(enter) : invitedCard())] };
}

/**
 * @param {string} id
 * @param {string | null} key
 * @returns {Promise<Entrant | undefined>}
 */
export async function entrantWith(id, key) {
  if (!key) return;
  try {
    return { key, entry: await api(`/api${contestPath(id)}/entry`, { key }) };
  } catch (error) {
    if (!hasStatus(error, 401) && !hasStatus(error, 403)) throw error;
  }
}

/**
 * This browser may hold the only copy of an entrant's key.
 * @param {string} id
 * @param {Entrant} entrant
 * @param {string} yes
 */
export function mayLeave(id, { key, entry }, yes) {
  const text = h(
    'p',
    {},
    'This browser will forget ',
    h('strong', { dir: 'auto' }, entry.name),
    '. Only this link leads back:',
  );
  return ask('Have you kept the link?', [text, snippet(entrantLink(id, key), 'Copy the link')], { yes });
}

/** @param {string} name */
function usedNotice(name) {
  const advice =
    ' has been used. If that was you, open your own link, which the page showed then. If you have lost it, the organiser can give you a new one.';
  return notice(['The invitation for ', h('bdi', {}, name), advice], 'gold');
}

/** @param {(registered: {api_key: string}) => Promise<unknown>} enter */
function nameCard(enter) {
  const name = h('input', { class: 'input', required: true, maxlength: 64, autocomplete: 'nickname' });
  const register = async () => enter(await api('/api/agents', { json: { name: name.value } }));
  const back = h('p', { class: 'muted small' }, 'If you have entered on another device, open the link that it shows.');
  return card('Enter this contest', [
    actionForm('Enter', field('Your name, as everyone will see it', name), register),
    back,
  ]);
}

function invitedCard() {
  return h('p', { class: 'muted' }, 'To enter, or to see your entry, open the link that you were given.');
}

/**
 * @param {string} title
 * @param {Child} contents
 */
function card(title, contents) {
  return h('section', { class: 'panel padded stack joining' }, h('h2', {}, title), contents);
}
