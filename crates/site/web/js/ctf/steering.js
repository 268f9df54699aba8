// People's seats in Capture the Flag: two on one keyboard, or one on the touch pad.

import { crest } from '../ui/crest.js';
import { h, onChange } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { onShortcut } from '../ui/keys.js';

/** @import { Seating, Table } from '../types.js' */
/** @import { createCtfView } from './game.js' */
/** @import { Frame } from './types.js' */

const DIRECTIONS = ['up', 'left', 'down', 'right'];

/** The server lets go of a key that it has not heard of for this long, so a lost release stops the player too. */
const HOLD_MS = 900;
const RENEW_MS = 250;

/** Physical keys in the order of `DIRECTIONS`, so that other layouts get the same shape. */
const KEY_SETS = [
  { codes: ['KeyW', 'KeyA', 'KeyS', 'KeyD'], caps: ['W', 'A', 'S', 'D'] },
  { codes: ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'], caps: ['↑', '←', '↓', '→'] },
];

/**
 * @param {ReturnType<typeof createCtfView>} view
 * @param {Frame} frame
 * @param {Table} table
 * @returns {Seating}
 */
export function steer(view, frame, table) {
  const { people, signal } = table;
  // By name, so that each person keeps their keys when a series swaps sides.
  const drivers = people
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .slice(0, KEY_SETS.length)
    .map((person, index) => ({
      person,
      keySets: people.length === 1 ? KEY_SETS : [KEY_SETS[index]],
      wheel: createWheel(person.seat, table),
    }));
  for (const { keySets, wheel } of drivers) listenToKeys(keySets, wheel, signal);
  view.ring(people.map(({ seat }) => seat));

  const hints = drivers.map(({ person, keySets }) => {
    const { team, id } = frame.agents[person.seat];
    const keys = keySets.map(({ caps }) =>
      h(
        'span',
        { class: 'keys' },
        caps.map((cap) => h('kbd', {}, cap)),
      ),
    );
    return h('p', { class: 'row' }, crest(team, String(id)), h('strong', {}, person.name), keys);
  });
  const advice = h('p', { class: 'muted small' }, 'Hold a direction to run. Bring their flag back to your half.');
  return {
    element: h(
      'section',
      { class: 'steering panel padded', 'aria-label': 'Your controls' },
      h('div', { class: 'stack' }, hints, advice),
      touchPad(drivers[0].wheel),
    ),
    /** @param {Frame} frame */
    onFrame({ agents }) {
      const { x, y } = agents[drivers[0].person.seat];
      if (x !== null && y !== null) table.centre({ x: (x + 0.5) / view.scene.width, y: (y + 0.5) / view.scene.height });
    },
  };
}

/**
 * Tracks what is held down, and tells the server the newest direction for as long as it is.
 * @param {number} seat
 * @param {Table} table
 */
function createWheel(seat, { hold, signal }) {
  /** @type {Map<string, string>} */
  const held = new Map();
  const action = () => [...held.values()].at(-1) ?? 'stay';
  const tell = () => hold({ seat, action: action(), for_ms: HOLD_MS });
  const tellChange = onChange(tell);
  const send = () => tellChange(action());
  const renewal = setInterval(() => held.size > 0 && tell(), RENEW_MS);
  signal.addEventListener('abort', () => clearInterval(renewal));

  return {
    /**
     * @param {string} source A key, or the pad.
     * @param {string | undefined} direction
     */
    set(source, direction) {
      if (direction) held.set(source, direction);
      else held.delete(source);
      send();
    },
    releaseAll() {
      held.clear();
      send();
    },
  };
}

/**
 * @param {typeof KEY_SETS} keySets
 * @param {ReturnType<typeof createWheel>} wheel
 * @param {AbortSignal} signal
 */
function listenToKeys(keySets, wheel, signal) {
  const directions = new Map(keySets.flatMap(({ codes }) => codes.map((code, index) => [code, DIRECTIONS[index]])));
  onShortcut(({ code }) => (directions.has(code) ? () => wheel.set(code, directions.get(code)) : undefined), signal);
  // A Mac sends no release for a key that was let go while Command was down.
  addEventListener('keyup', ({ code, key }) => (key === 'Meta' ? wheel.releaseAll() : wheel.set(code, undefined)), {
    signal,
  });
  // After each of these, the release goes to something else.
  for (const name of ['blur', 'contextmenu', 'visibilitychange']) addEventListener(name, wheel.releaseAll, { signal });
}

/**
 * A thumb may slide from one direction to another without lifting.
 * @param {ReturnType<typeof createWheel>} wheel
 */
function touchPad(wheel) {
  const arrows = /** @type {const} */ (['up', 'back', 'down', 'forward']);
  const pad = h(
    'div',
    { class: 'pad', role: 'img', 'aria-label': 'Touch pad: hold a side to run that way' },
    DIRECTIONS.map((direction, index) => h('span', { class: direction }, icon(arrows[index]))),
  );

  /** @param {string | undefined} direction */
  function hold(direction) {
    pad.dataset.held = direction ?? '';
    wheel.set('pad', direction);
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.type === 'pointerdown') pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = pad.getBoundingClientRect();
    const [dx, dy] = [event.x - x - width / 2, event.y - y - height / 2];
    if (Math.abs(dx) > Math.abs(dy)) hold(dx < 0 ? 'left' : 'right');
    else hold(dy < 0 ? 'up' : 'down');
  }

  pad.addEventListener('pointerdown', follow);
  pad.addEventListener('pointermove', follow);
  pad.addEventListener('lostpointercapture', () => hold(undefined));
  // A long press is a way to run, and not a call for a menu.
  pad.addEventListener('contextmenu', (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  return pad;
}
