import { h, onChange } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty } from '../ui/parts.js';
import { countUpTo } from './events.js';

/** @import { Game, GameEvent, Stage } from '../types.js' */

/** More rows than this cost frames while scrubbing. */
const ROWS = 30;

/**
 * Tells the latest events, newest first.
 * @param {Game} game
 * @param {Stage} stage
 * @param {unknown} frame Any frame of the game.
 * @param {(step: number) => void} [seek] Makes the rows lead to their moments.
 */
export function createTicker(game, stage, frame, seek) {
  const { events } = stage;
  const list = h('ol', { class: 'ticker' });
  const nothing = empty('Nothing has happened yet.');
  /** @type {Map<GameEvent, HTMLElement | null>} */
  const rows = new Map();

  /** @param {GameEvent} event */
  function build(event) {
    const text = game.tell(event, stage);
    const style = text ? game.styleOf(event, frame) : null;
    if (!style) return null;
    const cells = [h('span', { class: 'ticker-when' }, game.when(event)), icon(style.icon), h('span', {}, text)];
    const line = seek ? h('button', { type: 'button', onclick: () => seek(event.step) }, cells) : h('div', {}, cells);
    return h('li', { class: style.major && 'major', 'data-side': style.side }, line);
  }

  const showFirst = onChange((/** @type {number} */ count) => {
    const shown = [];
    for (let index = count - 1; index >= 0 && shown.length < ROWS; index--) {
      const row = rows.get(events[index]) ?? build(events[index]);
      rows.set(events[index], row);
      if (row) shown.push(row);
    }
    place(list, shown);
    nothing.hidden = shown.length > 0;
  });

  return {
    element: h('div', {}, list, nothing),
    /** @param {number} step */
    show: (step) => showFirst(countUpTo(events, step)),
  };
}

/**
 * Leaves in place the rows that stay, so that they keep their layout and the keyboard's focus.
 * @param {HTMLElement} list
 * @param {Element[]} rows
 */
function place(list, rows) {
  for (const row of [...list.children]) {
    if (!rows.includes(row)) row.remove();
  }
  rows.forEach((row, index) => {
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
}
