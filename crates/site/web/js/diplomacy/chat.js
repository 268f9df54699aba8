// A person's turn to speak.

import { h, setText } from '../ui/dom.js';
import { menu } from '../ui/parts.js';
import { draftPledges } from './pledging.js';
import { pledgeText } from './promises.js';

/** @import { Turn } from '../types.js' */
/** @import { createDiplomacyView } from './game.js' */
/** @import { Draft } from './seat.js' */
/** @import { LegalAction } from './types.js' */

const EVERYONE = -1;
const NOBODY = -2;

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Turn} turn
 * @param {Draft} draft
 * @param {{save: () => void, play: (action: object) => void}} seat
 */
export function chatForm(view, { legal_actions, visible_state: state }, draft, { save, play }) {
  const { scene } = view;
  /** @type {LegalAction[]} */
  const legal = legal_actions;
  const { max_message_chars: limit = 0, max_promises: most = 0 } =
    legal.find((offer) => offer.action === 'broadcast') ?? {};
  // A promise is about one year's orders, so it does not wait for the next.
  const pledges = (draft.year === state.year && draft.pledges) || [];
  const recipients = legal.find((offer) => offer.action === 'send')?.recipients ?? [];
  /** @type {[number, string][]} */
  const readers = recipients.map((seat) => [seat, `To ${scene.powers[seat].power} (${scene.powers[seat].name})`]);
  readers.push([EVERYONE, 'To everyone']);
  // Nobody is chosen for the writer, since a secret would go to whoever happened to be first.
  let recipient = readers.find(([seat]) => seat === draft.recipient)?.[0] ?? NOBODY;
  if (recipient === NOBODY) readers.unshift([NOBODY, 'Choose who reads it…']);

  const text = h('textarea', { class: 'input', rows: 2, 'aria-label': 'Message' }, draft.text);
  const counter = h('span', { class: 'muted small' });
  const send = h('button', { type: 'button', class: 'button primary' }, 'Send');
  // Promises can speak for themselves.
  const promised = () => `I promise to ${pledges.map((pledge) => pledgeText(scene, pledge)).join(', and to ')}.`;
  const words = () => text.value.trim() || (pledges.length > 0 ? promised() : '');
  const measure = () => {
    const length = [...words()].length;
    text.placeholder = pledges.length > 0 ? promised() : 'Nothing you say is binding.';
    setText(counter, length > 0 && recipient === NOBODY ? 'Choose who reads it' : `${length} / ${limit}`);
    counter.dataset.tone = length > limit ? 'bad' : '';
    send.disabled = length === 0 || length > limit || recipient === NOBODY;
  };
  const edit = () => {
    Object.assign(draft, { text: text.value, recipient, pledges, year: state.year });
    save();
    measure();
  };
  text.addEventListener('input', edit);
  text.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send.click();
  });
  send.addEventListener('click', () => {
    const said = { message: words(), promises: pledges.length > 0 ? pledges : undefined };
    play(recipient === EVERYONE ? { action: 'broadcast', ...said } : { action: 'send', recipient, ...said });
  });
  measure();

  const address = menu('Recipient', readers, recipient, (seat) => {
    recipient = seat;
    edit();
  });
  const pass = h('button', { type: 'button', class: 'button', onclick: () => play({ action: 'pass' }) }, 'Pass');
  return h(
    'div',
    { class: 'stack' },
    address,
    text,
    most > 0 &&
      draftPledges(
        view,
        { armies: state.your_units, occupied: Object.keys(state.units), most },
        { pledges, changed: edit },
      ),
    h('div', { class: 'row spread' }, counter, h('div', { class: 'row' }, pass, send)),
  );
}
