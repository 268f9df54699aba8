import { h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * A table whose rows become cards on a narrow screen. Each row's first cell names it.
 * @param {string[]} headings
 * @param {{key: string | number, cells: Child[]}[]} rows
 */
export function cardTable(headings, rows) {
  const head = headings.map((heading) => h('th', {}, heading || h('span', { class: 'unseen' }, 'Actions')));
  const body = rows.map(({ key, cells: [first, ...rest] }) =>
    h(
      'tr',
      { 'data-key': key },
      h('th', { scope: 'row', dir: 'auto' }, first),
      rest.map((cell, index) => h('td', { 'data-heading': headings[index + 1] || null }, cell)),
    ),
  );
  return h('table', { class: 'card-table' }, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body));
}
