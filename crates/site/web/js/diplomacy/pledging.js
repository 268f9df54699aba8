// The promises that a person adds to a message, by clicks on the map or from a menu.

import { fill, h, keepingFocus } from '../ui/dom.js';
import { capitalised } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { iconButton, menu } from '../ui/parts.js';
import { uncoverMap } from './drafting.js';
import { regionName } from './orders.js';
import { pledgeText } from './promises.js';

/** @import { createDiplomacyView } from './game.js' */
/** @import { Pledge, Scene } from './types.js' */
/** @typedef {{region: string, adjacent: string[]}} Army */

/** @type {[Pledge['kind'], string][]} */
const KINDS = [
  ['peace', 'Peace'],
  ['stay_out', 'Stay out'],
  ['support', 'Support'],
];

/**
 * Promises that could never be tested, and those about the power's own armies, are left out.
 * @param {Scene} scene
 * @param {Army[]} armies
 * @param {string[]} occupied
 * @returns {Pledge[]}
 */
function choicesFor({ map: { regions } }, armies, occupied) {
  const reach = regions.map(({ id }) => id).filter((id) => armies.some(({ adjacent }) => adjacent.includes(id)));
  const isForeign = (/** @type {string} */ id) => armies.every(({ region }) => region !== id);
  const others = regions.filter(({ id }) => occupied.includes(id) && isForeign(id));
  const kind = /** @type {const} */ ('support');
  return [
    { kind: 'peace' },
    ...reach.filter(isForeign).map((region) => ({ kind: /** @type {const} */ ('stay_out'), region })),
    ...others.flatMap(({ id: target, adj }) => [
      ...(reach.includes(target) ? [{ kind, target }] : []),
      ...reach.filter((to) => adj.includes(to)).map((to) => ({ kind, target, to })),
    ]),
  ];
}

/**
 * The regions that a person clicks to make a promise: the one to stay out of, or the army to help and where.
 * @param {Pledge} pledge
 */
function clicksFor({ region, target, to }) {
  if (target) return [target, to ?? target];
  return region ? [region] : [];
}

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {{armies: Army[], occupied: string[], most: number}} turn
 * @param {{pledges: Pledge[], changed: () => void}} draft Its `pledges` are changed in place.
 */
export function draftPledges({ scene, offer, banner }, { armies, occupied, most }, { pledges, changed }) {
  const element = h('div', { class: 'stack pledging' });
  const words = (/** @type {Pledge} */ pledge) => capitalised(pledgeText(scene, pledge));
  const isMade = (/** @type {Pledge} */ pledge) =>
    pledges.some((made) => JSON.stringify(made) === JSON.stringify(pledge));
  const all = choicesFor(scene, armies, occupied);
  const openOf = (/** @type {string | null} */ kind) => all.filter((pledge) => pledge.kind === kind && !isMade(pledge));

  /** @param {() => void} change */
  function edit(change) {
    change();
    changed();
    show(null, []);
  }

  /**
   * @param {Pledge['kind'] | null} kind That of the promise in hand.
   * @param {string[]} clicks
   */
  function show(kind, clicks) {
    const open = openOf(kind).filter((pledge) => clicks.every((id, index) => clicksFor(pledge)[index] === id));
    const done = open.find((pledge) => clicksFor(pledge).length === clicks.length);
    if (done) return edit(() => pledges.push(done));
    const next = open.map((pledge) => clicksFor(pledge)[clicks.length]);
    offer(next, clicks, (id) => show(kind, next.includes(id) ? [...clicks, id] : []));

    const buttons = KINDS.map(([own, label]) => {
      const disabled = pledges.length >= most || openOf(own).length === 0;
      const onclick = () => {
        show(own === kind ? null : own, []);
        if (own !== 'peace') uncoverMap(banner, element);
      };
      return h(
        'button',
        { type: 'button', class: 'button compact', disabled, 'aria-pressed': String(own === kind), onclick },
        label,
      );
    });
    const made = pledges.map((pledge, index) => {
      const remove = iconButton('cross', `Remove: ${words(pledge)}`, () => edit(() => pledges.splice(index, 1)));
      return h('li', {}, h('span', {}, icon('seal'), words(pledge)), remove);
    });
    /** @type {[number, string][]} */
    const listed = open.map((pledge, index) => [index, words(pledge)]);
    keepingFocus(element, () =>
      fill(
        element,
        h(
          'div',
          { class: 'row', role: 'group', 'aria-label': 'Promise' },
          h('span', { class: 'eyebrow' }, 'Promise'),
          buttons,
        ),
        kind && h('p', { class: 'small hint', role: 'status' }, hintFor(scene, kind, clicks)),
        kind &&
          menu('What you promise', [[-1, 'Or choose here…'], ...listed], -1, (index) =>
            show(kind, clicksFor(open[index])),
          ),
        made.length > 0 && h('ul', { class: 'pledges', 'aria-label': 'Your promises' }, made),
      ),
    );
  }

  show(null, []);
  return element;
}

/**
 * @param {Scene} scene
 * @param {Pledge['kind']} kind
 * @param {string[]} clicks
 */
function hintFor(scene, kind, [helped]) {
  if (kind === 'stay_out') return 'Click the region that you will stay out of this year.';
  return helped
    ? `Click where ${regionName(scene, helped)} will be at the end of the year.`
    : 'Click the army that you will support this year.';
}
