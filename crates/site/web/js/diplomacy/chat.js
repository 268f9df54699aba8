// A person's turn to speak.

import { h, setText } from '../ui/dom.js';
import { menu } from '../ui/parts.js';

/** @import { Draft } from './seat.js' */
/** @import { LegalAction, Scene } from './types.js' */

const EVERYONE = -1;
const NOBODY = -2;

/**
 * @param {Scene} scene
 * @param {LegalAction[]} legal
 * @param {Draft} draft
 * @param {{save: () => void, play: (action: object) => void}} seat
 */
export function chatForm(scene, legal, draft, { save, play }) {
  const limit = legal.find((offer) => offer.action === 'broadcast')?.max_message_chars ?? 0;
  const recipients = legal.find((offer) => offer.action === 'send')?.recipients ?? [];
  /** @type {[number, string][]} */
  const readers = recipients.map((seat) => [seat, `To ${scene.powers[seat].power} (${scene.powers[seat].name})`]);
  readers.push([EVERYONE, 'To everyone']);
  // Nobody is chosen for the writer, since a secret would go to whoever happened to be first.
  let recipient = readers.find(([seat]) => seat === draft.recipient)?.[0] ?? NOBODY;
  if (recipient === NOBODY) readers.unshift([NOBODY, 'Choose who reads it…']);

  const text = h(
    'textarea',
    { class: 'input', rows: 2, 'aria-label': 'Message', placeholder: 'Nothing you say is binding.' },
    draft.text,
  );
  const counter = h('span', { class: 'muted small' });
  const send = h('button', { type: 'button', class: 'button primary' }, 'Send');
  const measure = () => {
    const length = [...text.value.trim()].length;
    setText(counter, length > 0 && recipient === NOBODY ? 'Choose who reads it' : `${length} / ${limit}`);
    counter.dataset.tone = length > limit ? 'bad' : '';
    send.disabled = length === 0 || length > limit || recipient === NOBODY;
  };
  const edit = () => {
    Object.assign(draft, { text: text.value, recipient });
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
    const message = text.value.trim();
    play(recipient === EVERYONE ? { action: 'broadcast', message } : { action: 'send', recipient, message });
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
    h('div', { class: 'row spread' }, counter, h('div', { class: 'row' }, pass, send)),
  );
}
