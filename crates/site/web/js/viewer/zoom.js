// Zoom and pan for any board, by mouse, touch and keys. The board is laid out larger, so it stays sharp.

import { h } from '../ui/dom.js';
import { onShortcut } from '../ui/keys.js';
import { iconButton } from '../ui/parts.js';

/** @typedef {{x: number, y: number}} Spot On the screen. */

const MOST = 8;
const STEP = 1.5;
/** A press that moves less than this many pixels is a click. */
const SLOP = 6;
/** The arrows are taken by replays and by steering. @type {Record<string, [number, number]>} */
const PANS = { KeyI: [0, -1], KeyJ: [-1, 0], KeyK: [0, 1], KeyL: [1, 0] };

/**
 * @param {HTMLElement} board
 * @param {AbortSignal} signal
 */
export function createZoom(board, signal) {
  const lens = h('div', { class: 'lens' }, board);
  let zoom = 1;

  /**
   * @param {number} factor
   * @param {Spot} [about] What stays where it is: by default the middle.
   */
  function magnify(factor, about) {
    const box = lens.getBoundingClientRect();
    const [x, y] = about ? [about.x - box.x, about.y - box.y] : [box.width / 2, box.height / 2];
    const next = Math.max(1, Math.min(MOST, zoom * factor));
    const [left, top] = [((lens.scrollLeft + x) * next) / zoom - x, ((lens.scrollTop + y) * next) / zoom - y];
    zoom = next;
    lens.style.setProperty('--zoom', String(zoom));
    lens.classList.toggle('zoomed', zoom > 1);
    lens.scrollTo(left, top);
    further.hidden = whole.hidden = zoom === 1;
  }

  const closer = iconButton('plus', 'Zoom in (+). Drag, or use I, J, K and L, to look around', () => magnify(STEP));
  const further = iconButton('minus', 'Zoom out (−)', () => magnify(1 / STEP));
  const whole = iconButton('fit', 'Show the whole board (0)', () => magnify(0));
  further.hidden = whole.hidden = true;

  /** @type {Record<string, number>} */
  const factors = { '+': STEP, '=': STEP, '-': 1 / STEP, 0: 0 };
  onShortcut(({ key, code }) => {
    if (key in factors) return () => magnify(factors[key]);
    if (code in PANS) return () => lens.scrollBy(...eighthOf(lens, PANS[code]));
  }, signal);

  /** @param {WheelEvent} event */
  function wheel(event) {
    // Until the board is zoomed, the wheel scrolls the page wherever it can.
    if (!event.ctrlKey && zoom === 1 && (event.deltaY >= 0 || scrollY > 0)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    // A pinch on a trackpad comes as small turns of the wheel, with Ctrl.
    magnify(STEP ** Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 40 : 120))), event);
  }

  lens.addEventListener('wheel', wheel, { passive: false });
  followPointers(lens, magnify, signal);
  return {
    element: lens,
    buttons: h('div', { class: 'zoom-buttons' }, whole, further, closer),

    /** @param {Spot} point In shares of the board's width and height. */
    centre({ x, y }) {
      if (zoom > 1) lens.scrollTo((x * zoom - 0.5) * lens.clientWidth, (y * zoom - 0.5) * lens.clientHeight);
    },
  };
}

/**
 * @param {HTMLElement} lens
 * @param {[number, number]} direction
 * @returns {[number, number]}
 */
function eighthOf({ clientWidth, clientHeight }, [x, y]) {
  return [(x * clientWidth) / 8, (y * clientHeight) / 8];
}

/**
 * One pointer drags, and two pinch as well.
 * @param {HTMLElement} lens
 * @param {(factor: number, about: Spot) => void} magnify
 * @param {AbortSignal} signal
 */
function followPointers(lens, magnify, signal) {
  /** @type {Map<number, Spot>} */
  const down = new Map();
  let travelled = 0;

  function grip() {
    const [a, b = a] = down.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  }

  /** @param {PointerEvent} event */
  function move({ pointerId, x, y }) {
    if (!down.has(pointerId)) return;
    const before = grip();
    down.set(pointerId, { x, y });
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    lens.scrollBy(before.x - after.x, before.y - after.y);
    if (before.span > 0) magnify(after.span / before.span, after);
  }

  lens.addEventListener('pointerdown', ({ pointerId, x, y, button }) => {
    if (down.size === 0) travelled = 0;
    if (button === 0) down.set(pointerId, { x, y });
  });
  addEventListener('pointermove', move, { signal });
  for (const name of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    addEventListener(name, ({ pointerId }) => down.delete(pointerId), { signal });
  }
  // Or the browser would take two fingers for scrolling.
  lens.addEventListener('touchmove', (event) => event.touches.length > 1 && event.preventDefault(), { passive: false });
  // A drag must not end by giving an order.
  const isDrag = () => travelled > SLOP && lens.classList.contains('zoomed');
  lens.addEventListener('click', (event) => isDrag() && event.stopPropagation(), true);
}
