// A person's orders, put together by clicks on the map or from a menu for each army.

import { fill, h, setText } from '../ui/dom.js';
import { capitalised } from '../ui/format.js';
import { choices, menu } from '../ui/parts.js';
import { deed, regionName } from './orders.js';

/** @import { createDiplomacyView } from './game.js' */
/** @import { Order, Scene } from './types.js' */

/**
 * Each army's choices. Supports that could never count, for an army that is absent or out of reach, are left out.
 * @param {Scene} scene
 * @param {{unit: string, adjacent: string[]}} army As the server offers it.
 * @param {string[]} occupied
 * @returns {Order[]}
 */
function choicesFor(scene, { unit, adjacent }, occupied) {
  const others = scene.map.regions.filter(({ id }) => id !== unit && occupied.includes(id));
  const type = /** @type {const} */ ('support');
  return [
    { unit, type: 'hold' },
    ...adjacent.map((to) => ({ unit, type: /** @type {const} */ ('move'), to })),
    ...others.flatMap(({ id: target, adj }) => [
      ...(adjacent.includes(target) ? [{ unit, type, target }] : []),
      ...adjacent.filter((to) => adj.includes(to)).map((to) => ({ unit, type, target, to })),
    ]),
  ];
}

/**
 * On a narrow screen the seat lies over the foot of the page, and the map must be above it.
 * @param {HTMLElement} banner
 * @param {HTMLElement} inSeat
 */
export function uncoverMap(banner, inSeat) {
  const seat = inSeat.closest('.seat');
  if (seat && getComputedStyle(seat).position === 'sticky') banner.scrollIntoView();
}

/**
 * The regions that a person clicks to give an order: the army, then where it goes, or whom it helps and where.
 * @param {Order} order
 */
function clicksFor({ unit, target, to }) {
  return target ? [unit, target, to ?? target] : [unit, to ?? unit];
}

/**
 * @param {ReturnType<typeof createDiplomacyView>} view
 * @param {{seat: number, armies: {unit: string, adjacent: string[]}[], occupied: string[]}} turn
 * @param {{picks: number[], save: () => void}} draft For each army, the index of its order among its choices.
 */
export function draftOrders(view, { seat, armies, occupied }, { picks, save }) {
  const { scene } = view;
  const options = armies.map((army) => choicesFor(scene, army, occupied));
  const orders = () => options.map((list, army) => list[picks[army]] ?? list[0]);
  const menus = options.map((list, army) =>
    menu(
      `Order for ${regionName(scene, armies[army].unit)}`,
      list.map((order, index) => [index, capitalised(deed(scene, order))]),
      picks[army] ?? 0,
      (index) => choose(army, index),
    ),
  );
  const hint = h('p', { class: 'small hint', role: 'status' });
  const modes = h('div');
  let mode = 'move';
  /** @type {string[]} */
  let clicks = [];

  /**
   * @param {number} army
   * @param {number} index
   */
  function choose(army, index) {
    picks[army] = menus[army].selectedIndex = index;
    save();
    setMode('move');
    clicks = [];
    refresh();
  }

  /** @param {string} next */
  function setMode(next) {
    mode = next;
    const kinds = /** @type {[string, string][]} */ ([
      ['move', 'Move or hold'],
      ['support', 'Support'],
    ]);
    fill(
      modes,
      choices('On the map', kinds, mode, (kind) => {
        mode = kind;
        clicks = clicks.slice(0, 1);
        refresh();
      }),
    );
  }

  /** The orders of the present kind that begin with the clicks so far. */
  function candidates() {
    const ofKind = options.flat().filter(({ type }) => (type === 'support') === (mode === 'support'));
    return ofKind.filter((order) => clicks.every((id, index) => clicksFor(order)[index] === id));
  }

  /** @param {string} id */
  function click(id) {
    const continues = candidates().some((order) => clicksFor(order)[clicks.length] === id);
    clicks = continues ? [...clicks, id] : [];
    const done = candidates().find((order) => clicksFor(order).length === clicks.length);
    if (!done) return refresh();
    const army = armies.findIndex(({ unit }) => unit === done.unit);
    choose(army, options[army].indexOf(done));
  }

  function refresh() {
    const next = candidates().map((order) => clicksFor(order)[clicks.length]);
    view.offer(next, clicks, click);
    view.showDraft(orders().map((order) => ({ seat, order })));
    setText(
      hint,
      hintFor(
        mode,
        clicks.map((id) => regionName(scene, id)),
        next.length,
      ),
    );
  }

  setMode(mode);
  refresh();
  const rows = menus.map((select, army) => [h('strong', {}, regionName(scene, armies[army].unit)), select]);
  // On a phone they start folded, to leave room for the map.
  const list = h(
    'details',
    { open: !matchMedia('(max-width: 900px)').matches },
    h('summary', { class: 'small' }, 'Each army’s order'),
    h('div', { class: 'draft' }, rows),
  );
  return { element: h('div', { class: 'stack' }, modes, hint, list), orders };
}

/**
 * @param {string} mode
 * @param {string[]} clicked The names of the regions clicked so far.
 * @param {number} offered
 */
function hintFor(mode, [army, helped], offered) {
  if (offered === 0) return 'No army is within reach of support.';
  if (!army) return 'Click one of your armies, or use its menu below.';
  if (mode === 'move') return `Click where ${army} should go, or ${army} again to hold.`;
  return helped
    ? `Click where ${helped} will be at the end of the year.`
    : `Click the army that ${army} should support.`;
}
