// People's seats in Capture the Flag: two on one keyboard, or one on the touch pad.

import { crest } from '../ui/crest.js';
import { h, isTyping } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import { Command, MatchSeat, Seating } from '../types.js' */
/** @import { createCtfView } from './game.js' */
/** @import { Frame } from './types.js' */

const DIRECTIONS = ['up', 'left', 'down', 'right'];

/** Physical keys in the order of `DIRECTIONS`, so that other layouts get the same shape. */
const KEY_SETS = [
  { codes: ['KeyW', 'KeyA', 'KeyS', 'KeyD'], caps: ['W', 'A', 'S', 'D'] },
  { codes: ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'], caps: ['↑', '←', '↓', '→'] },
];

/**
 * @param {ReturnType<typeof createCtfView>} view
 * @param {Frame} frame
 * @param {MatchSeat[]} people
 * @param {Command} command
 * @param {AbortSignal} signal
 * @returns {Seating}
 */
export function steer(view, frame, people, command, signal) {
  // By name, so that each person keeps their keys when a series swaps sides.
  const drivers = people
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .slice(0, KEY_SETS.length)
    .map((person, index) => ({
      person,
      keySets: people.length === 1 ? KEY_SETS : [KEY_SETS[index]],
      wheel: createWheel(person.seat, command),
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
  };
}

/**
 * Tracks what is held down, and tells the server the newest direction each time that it changes.
 * @param {number} seat
 * @param {Command} command
 */
function createWheel(seat, command) {
  /** @type {Map<string, string>} */
  const held = new Map();
  let sent = '';
  let serial = 0;

  function send() {
    const action = [...held.values()].at(-1) ?? 'stay';
    if (action === sent) return;
    sent = action;
    serial = Math.max(serial + 1, Date.now());
    // The page reports a lost connection, and the next key press tries again.
    command('hold', { seat, action, n: serial }).catch(() => {
      sent = '';
    });
  }

  // A key may have been down when the page was last closed.
  send();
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
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (!directions.has(event.code) || isTyping(event)) return;
    event.preventDefault();
    wheel.set(event.code, directions.get(event.code));
  };
  addEventListener('keydown', press, { signal });
  addEventListener('keyup', ({ code }) => wheel.set(code, undefined), { signal });
  addEventListener('blur', wheel.releaseAll, { signal });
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
  pad.addEventListener('contextmenu', (event) => event.preventDefault());
  return pad;
}
