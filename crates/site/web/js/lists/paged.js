import { failureNotice } from '../net/outage.js';
import { fill, h } from '../ui/dom.js';
import { empty } from '../ui/parts.js';
import { recallHere, rememberHere } from '../ui/storage.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * A list that grows by a page at a time, and is as long again after Back or a reload. A page has one at most.
 * @template Cursor
 * @param {(cursor: Cursor | null) => Promise<{rows: HTMLElement[], next: Cursor | null}>} load
 * @param {Child} whenEmpty
 */
export async function pagedList(load, whenEmpty) {
  let { rows, next } = await load(null);
  if (rows.length === 0) return h('div', { class: 'panel' }, empty(whenEmpty));
  const list = h('ol', { class: 'results panel' }, rows);
  let pages = 1;

  async function grow() {
    ({ rows, next } = await load(next));
    list.append(...rows);
    pages++;
  }

  while (next !== null && pages < (recallHere('pages') ?? 1)) await grow();
  const trouble = h('div', { class: 'slot' });
  const more = h('button', { type: 'button', class: 'button more', hidden: next === null }, 'Show more');
  more.addEventListener('click', async () => {
    more.disabled = true;
    fill(trouble);
    try {
      await grow();
      rememberHere('pages', pages);
      rows[0]?.querySelector('a')?.focus();
    } catch (error) {
      fill(trouble, failureNotice(error));
    }
    more.disabled = false;
    more.hidden = next === null;
  });
  return h('div', { class: 'stack' }, list, trouble, more);
}
