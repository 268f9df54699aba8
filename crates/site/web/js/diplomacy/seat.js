// A person's seat at a Diplomacy table: the chat, the orders and the deadline.

import { countdown } from '../ui/countdown.js';
import { fill, h, setText } from '../ui/dom.js';
import { menu, messageOf, notice } from '../ui/parts.js';
import { recall, remember } from '../ui/storage.js';
import { draftOrders } from './drafting.js';
import { powerCrest } from './powers.js';

/** @import { Command, MatchSeat, Seating, Turn } from '../types.js' */
/** @import { createDiplomacyView } from './game.js' */
/** @import { Frame, LegalAction } from './types.js' */
/** @typedef {{turn: string, text: string, picks: number[]}} Unsent What outlives a reload. */

const EVERYONE = -1;

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Frame} frame
 * @param {MatchSeat[]} people
 * @param {Command} command
 * @param {AbortSignal} signal
 * @returns {Seating}
 */
export function takeSeat(view, frame, [{ seat }], command, signal) {
  const title = h('h2', { 'aria-live': 'polite' });
  const clock = countdown(signal);
  const body = h('div');
  const trouble = h('div', { class: 'slot' });
  const head = h('div', { class: 'seat-head' }, powerCrest(frame, seat), title, clock.element);
  const element = h(
    'section',
    { class: 'seat panel padded', 'data-side': seat, tabindex: -1, 'aria-label': 'Your seat' },
    head,
    body,
    trouble,
  );
  /** @type {number | undefined} */
  let open;

  function rest() {
    open = undefined;
    // The button that had the focus is about to go, and the keyboard should not be sent back to the top.
    if (element.contains(document.activeElement)) element.focus({ preventScroll: true });
    element.classList.remove('open');
    setText(title, `You are ${frame.powers[seat].power}`);
    fill(body, h('p', { class: 'muted' }, 'Waiting for the other powers.'));
    clock.set(null);
    view.offer([], [], () => {});
    view.showDraft([]);
  }

  /**
   * @param {Turn} turn
   * @param {object} action
   */
  async function play({ turn_id }, action) {
    fill(trouble);
    body.inert = true;
    element.focus({ preventScroll: true });
    try {
      await command('move', { turn_id, ...action });
      if (open === turn_id) rest();
    } catch (error) {
      fill(trouble, notice(messageOf(error)));
    }
    body.inert = false;
  }

  rest();
  return {
    element,
    onWaiting({ seats }) {
      if (open !== undefined && !seats.includes(seat)) rest();
    },
    onTurn(turn) {
      const isNew = open !== turn.turn_id;
      if (isNew) rest();
      clock.set(turn.deadline_ms);
      if (!isNew) return;
      open = turn.turn_id;
      const ordering = turn.legal_actions.some(({ action }) => action === 'orders');
      element.classList.add('open');
      setText(title, ordering ? 'Your orders' : 'Your turn to speak');
      const form = ordering ? orderForm : chatForm;
      fill(
        body,
        form(view, turn, unsentFor(turn), (action) => play(turn, action)),
      );
    },
  };
}

/** @param {Turn} turn */
function unsentFor({ turn_id }) {
  const turn = `${location.pathname} ${turn_id}`;
  const kept = recall('unsent');
  /** @type {Unsent} */
  const unsent = kept?.turn === turn ? kept : { turn, text: '', picks: [] };
  return unsent;
}

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Turn} turn
 * @param {Unsent} unsent
 * @param {(action: object) => void} play
 */
function orderForm(view, { seat, legal_actions, visible_state }, unsent, play) {
  const armies = legal_actions.find(({ action }) => action === 'orders').units;
  const turn = { seat, armies, occupied: Object.keys(visible_state.units) };
  const draft = draftOrders(view, turn, { picks: unsent.picks, save: () => remember('unsent', unsent) });
  const seal = () => play({ action: 'orders', orders: draft.orders() });
  return h(
    'div',
    { class: 'stack' },
    draft.element,
    h('button', { type: 'button', class: 'button primary', onclick: seal }, 'Seal orders'),
  );
}

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Turn} turn
 * @param {Unsent} unsent
 * @param {(action: object) => void} play
 */
function chatForm({ scene }, turn, unsent, play) {
  /** @type {LegalAction[]} */
  const legal = turn.legal_actions;
  const limit = legal.find((offer) => offer.action === 'broadcast')?.max_message_chars ?? 0;
  const recipients = legal.find((offer) => offer.action === 'send')?.recipients ?? [];
  /** @type {[number, string][]} */
  const readers = recipients.map((seat) => [seat, `To ${scene.powers[seat].power} (${scene.powers[seat].name})`]);
  readers.push([EVERYONE, 'To everyone']);
  let recipient = readers[0][0];

  const text = h(
    'textarea',
    { class: 'input', rows: 2, 'aria-label': 'Message', placeholder: 'Nothing you say is binding.' },
    unsent.text,
  );
  const counter = h('span', { class: 'muted small' });
  const send = h('button', { type: 'button', class: 'button primary' }, 'Send');
  const measure = () => {
    const length = [...text.value.trim()].length;
    setText(counter, `${length} / ${limit}`);
    counter.dataset.tone = length > limit ? 'bad' : '';
    send.disabled = length === 0 || length > limit;
  };
  text.addEventListener('input', () => {
    remember('unsent', { ...unsent, text: text.value });
    measure();
  });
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
