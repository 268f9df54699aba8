// The powers' talk. Once a year's orders are known, each private message stands beside what its sender then did.

import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty, tag } from '../ui/parts.js';
import { rulingItem } from './orders.js';
import { powerCrest } from './powers.js';
import { isJudgement, pledgeList } from './promises.js';

/** @import { GameEvent } from '../types.js' */
/** @import { Message, Ruling, Scene } from './types.js' */

/** @param {GameEvent} event */
export function isMessage({ event }) {
  return event === 'message' || event === 'message_private';
}

/**
 * @param {Scene} scene
 * @param {GameEvent[]} events All that are known, which in a replay include those still to come.
 */
export function createMessages(scene, events) {
  const element = h('div', { class: 'messages' });
  /** @type {Map<GameEvent, HTMLElement>} */
  const settled = new Map();

  /**
   * A year's verdicts come in the order of their messages, and to the same readers.
   * @param {GameEvent} message
   */
  function judgementOf(message) {
    const promising = events.filter(({ payload }) => payload.promises && payload.year === message.payload.year);
    return promising.filter(isJudgement)[promising.indexOf(message)]?.payload;
  }

  /** @param {GameEvent} event */
  function letterFor(event) {
    const { year } = event.payload;
    const ofYear = (/** @type {string} */ name) =>
      events.find((other) => other.event === name && other.payload.year === year)?.payload;
    const results = ofYear('adjudication')?.results;
    const message = { ...event.payload, promises: judgementOf(event)?.promises ?? event.payload.promises };
    const item = letter(scene, message, results, ofYear('year_start')?.owners ?? {});
    if (ofYear('centres_update')) settled.set(event, item);
    return item;
  }

  return {
    element,
    /** @param {GameEvent[]} past */
    show(past) {
      const isOver = events.some(({ event }) => event === 'game_end');
      const hidden = isOver ? '' : 'Those between other powers are shown once the game is over.';
      const sent = past.filter(isMessage).reverse();
      const items = sent.map((event, index) => [
        event.payload.year !== sent[index - 1]?.payload.year &&
          h('h2', { class: 'eyebrow' }, `Year ${event.payload.year}`),
        settled.get(event) ?? letterFor(event),
      ]);
      fill(element, sent.length > 0 ? items : empty(`No messages so far. ${hidden}`));
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Message} message
 * @param {Ruling[] | undefined} results
 * @param {Record<string, number | null>} owners
 */
function letter(scene, { from, to, text, promises }, results, owners) {
  const party = (/** @type {number} */ seat) => [powerCrest(scene, seat), scene.powers[seat].power];
  const address = to === null ? 'everyone' : party(to);
  const head = h(
    'p',
    { class: 'letter-head' },
    party(from),
    icon('arrow'),
    h('span', { class: 'unseen' }, 'to'),
    address,
  );
  const promised = promises && pledgeList(scene, promises, to === null);
  const said = h('div', {}, head, h('p', { class: 'letter-text', dir: 'auto' }, text), promised);
  if (to === null || !results) return h('article', { class: 'letter', 'data-side': from }, said);

  const orders = results.filter(({ seat }) => seat === from);
  const did = h(
    'div',
    { class: 'letter-deeds' },
    h('p', { class: 'row' }, h('span', { class: 'eyebrow' }, 'Then'), stance(scene, orders, to, results, owners)),
    orders.length > 0
      ? h(
          'ul',
          { class: 'rulings' },
          orders.map((ruling) => rulingItem(scene, ruling, false)),
        )
      : 'No armies',
  );
  return h('article', { class: 'letter', 'data-side': from }, said, did);
}

/**
 * Whether the sender's orders went against the reader's armies and centres, or helped them.
 * @param {Scene} scene
 * @param {Ruling[]} orders
 * @param {number} reader
 * @param {Ruling[]} results
 * @param {Record<string, number | null>} owners
 */
function stance(scene, orders, reader, results, owners) {
  const hasArmy = (/** @type {string | undefined} */ id) =>
    results.some(({ seat, order }) => seat === reader && order.unit === id);
  const supports = orders.filter(({ order }) => hasArmy(order.target));
  const helped = supports.some(({ result }) => result === 'ok');
  const attacked = orders.some(
    ({ order: { to, target }, result }) =>
      to && result !== 'void' && !hasArmy(target) && (hasArmy(to) || owners[to] === reader),
  );
  const { power } = scene.powers[reader];
  return [
    attacked && tag([icon('bolt'), `attacked ${power}`], 'bad'),
    helped && tag([icon('shield'), `supported ${power}`], 'good'),
    !helped && supports.length > 0 && tag(`support for ${power} failed`, 'gold'),
  ];
}
