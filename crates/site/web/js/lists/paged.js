import { fill, h } from '../ui/dom.js';
import { empty, messageOf, notice } from '../ui/parts.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * A list that grows by a page at a time.
 * @template Cursor
 * @param {(cursor: Cursor | null) => Promise<{rows: HTMLElement[], next: Cursor | null}>} load
 * @param {Child} whenEmpty
 */
export async function pagedList(load, whenEmpty) {
  let { rows, next } = await load(null);
  if (rows.length === 0) return h('div', { class: 'panel' }, empty(whenEmpty));
  const list = h('ol', { class: 'results panel' }, rows);
  const trouble = h('div', { class: 'slot' });
  const more = h('button', { type: 'button', class: 'button more', hidden: next === null }, 'Show more');
  more.addEventListener('click', async () => {
    more.disabled = true;
    fill(trouble);
    try {
      ({ rows, next } = await load(next));
      list.append(...rows);
      rows[0]?.querySelector('a')?.focus();
    } catch (error) {
      fill(trouble, notice(messageOf(error)));
    }
    more.disabled = false;
    more.hidden = next === null;
  });
  return h('div', { class: 'stack' }, list, trouble, more);
}
