// A person's seat at a Diplomacy table: whose turn it is, the deadline, and what has befallen their power.

import { failureNotice } from '../net/outage.js';
import { countdown } from '../ui/countdown.js';
import { fill, h, onChange, setText } from '../ui/dom.js';
import { notice } from '../ui/parts.js';
import { recent } from '../ui/storage.js';
import { callFromTitle } from '../ui/title.js';
import { chatForm } from './chat.js';
import { draftOrders, uncoverMap } from './drafting.js';
import { powerCrest } from './powers.js';
import { isJudgement, pledgeText } from './promises.js';

/** @import { GameEvent, Seating, Table, Turn } from '../types.js' */
/** @import { createDiplomacyView } from './game.js' */
/** @import { Frame, Pledge, Power, Scene } from './types.js' */
/**
 * What outlives a reload. A message keeps its reader, and waits for the next turn if it misses this one.
 * @typedef {{text: string, recipient?: number, pledges?: Pledge[], year?: number, turn?: number, picks: number[]}} Draft
 */

const MISSES_UNTIL_DISORDER = 3;

/** @type {ReturnType<typeof recent<Draft>>} */
const drafts = recent('drafts', 20);

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Frame} frame
 * @param {Table} table
 * @returns {Seating}
 */
export function takeSeat(view, frame, table) {
  const [{ seat }] = table.people;
  const draftId = [table.match.match_id, table.match.created_at, seat].join();
  const title = h('h2', { 'aria-live': 'polite' });
  const clock = countdown(table.signal);
  const body = h('div');
  const waiting = h('p', { class: 'muted' }, 'Waiting for the other powers.');
  const [fate, trouble] = [h('div', { class: 'slot' }), h('div', { class: 'slot' })];
  const head = h('div', { class: 'seat-head' }, powerCrest(frame, seat), title, clock.element);
  const element = h(
    'section',
    { class: 'seat panel padded', 'data-side': seat, tabindex: -1, 'aria-label': 'Your seat' },
    head,
    fate,
    body,
    trouble,
  );
  const showFate = onChange((/** @type {string} */ text) => fill(fate, text !== '' && notice(text, 'gold')));
  /** @type {number | undefined} */
  let open;

  function rest() {
    open = undefined;
    // The button that had the focus is about to go, and the keyboard should not be sent back to the top.
    if (element.contains(document.activeElement)) element.focus({ preventScroll: true });
    element.classList.remove('open');
    setText(title, `You are ${frame.powers[seat].power}`);
    callFromTitle('');
    fill(body, waiting);
    fill(trouble);
    clock.set(null);
    view.offer([], [], () => {});
    view.showDraft([]);
  }

  /** @param {Turn} turn */
  function begin(turn) {
    const { turn_id, legal_actions } = turn;
    const draft = drafts.get(draftId) ?? { text: '', picks: [] };
    const save = () => drafts.set(draftId, draft);

    /** @param {object} action */
    async function play(action) {
      fill(trouble);
      form.inert = true;
      element.focus({ preventScroll: true });
      // Before the answer comes, since the next turn may come first.
      if ('message' in action) drafts.set(draftId, { ...draft, text: '', pledges: [] });
      try {
        await table.play({ turn_id, ...action });
        if (open === turn_id) rest();
      } catch (error) {
        save();
        fill(trouble, failureNotice(error));
      }
      form.inert = false;
    }

    const isOrdering = legal_actions.some(({ action }) => action === 'orders');
    if (draft.turn !== turn_id) Object.assign(draft, { turn: turn_id, picks: [] });
    open = turn_id;
    element.classList.add('open');
    setText(title, isOrdering ? 'Your orders' : 'Your turn to speak');
    callFromTitle('Your turn');
    const form = (isOrdering ? orderForm : chatForm)(view, turn, draft, { save, play });
    fill(body, form);
    if (isOrdering) uncoverMap(view.banner, element);
  }

  rest();
  table.signal.addEventListener('abort', () => callFromTitle(''));
  return {
    element,
    /** @param {Frame} frame */
    onFrame({ powers, last_year }) {
      waiting.hidden = powers[seat].eliminated || powers[seat].civil_disorder;
      const wrongs = wrongsOf(view.scene, seat, last_year?.year, table.events);
      showFate([fateOf(powers[seat], table.events), ...wrongs].join(' ').trim());
    },
    onWaiting({ seats }) {
      if (open !== undefined && !seats.includes(seat)) rest();
    },
    onTurn(turn) {
      if (open !== turn.turn_id) {
        rest();
        begin(turn);
      }
      clock.set(turn.deadline_ms);
    },
  };
}

/**
 * A sentence for each promise to the power that was broken in `year`.
 * @param {Scene} scene
 * @param {number} seat
 * @param {number | undefined} year
 * @param {GameEvent[]} events
 */
function wrongsOf(scene, seat, year, events) {
  const judged = events.filter((event) => isJudgement(event) && event.payload.year === year);
  const sentences = judged.flatMap(({ payload: { from, promises } }) =>
    /** @type {Pledge[]} */ (promises)
      .filter(({ verdicts }) => verdicts?.[seat] === 'broken')
      .map((pledge) => `${scene.powers[from].power} broke its promise to ${pledgeText(scene, pledge)}.`),
  );
  return new Set(sentences);
}

/**
 * What the power's player should know of turns that they missed or will not get.
 * @param {Power} power
 * @param {GameEvent[]} events
 */
function fateOf({ seat, eliminated, civil_disorder }, events) {
  if (eliminated) return 'You have lost your last centre, and are out of the game. You can stay and watch.';
  if (civil_disorder) {
    return `You missed your orders ${MISSES_UNTIL_DISORDER} times in a row, so your power is in civil disorder: its armies hold, and you get no more turns.`;
  }
  const own = events.filter(({ payload }) => (payload.seat ?? payload.from) === seat);
  const orders = own.findLast(({ event }) => event === 'action_private' || event === 'timeout_private');
  if (orders?.event === 'timeout_private') {
    const { year, missed } = orders.payload;
    return `You missed the deadline in year ${year}, so no orders of yours were played. Miss ${MISSES_UNTIL_DISORDER - missed} more in a row, and your power falls into civil disorder.`;
  }
  return own.at(-1)?.event === 'timeout' ? 'You missed your last turn to speak.' : '';
}

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {Turn} turn
 * @param {Draft} draft
 * @param {{save: () => void, play: (action: object) => void}} seat
 */
function orderForm(view, { seat, legal_actions, visible_state }, { picks }, { save, play }) {
  const armies = legal_actions.find(({ action }) => action === 'orders').units;
  const draft = draftOrders(view, { seat, armies, occupied: Object.keys(visible_state.units) }, { picks, save });
  const seal = () => play({ action: 'orders', orders: draft.orders() });
  return h(
    'div',
    { class: 'stack' },
    draft.element,
    h('button', { type: 'button', class: 'button primary', onclick: seal }, 'Seal orders'),
  );
}
