import { Refusal } from '../net/api.js';
import { h } from '../ui/dom.js';
import { messageOf } from '../ui/parts.js';
import { setTitle } from './page.js';

const TITLES = new Map([
  [0, 'No connection'],
  [404, 'Not found'],
]);

/**
 * Stands in for a page that could not be shown.
 * @param {unknown} error
 */
export function problemPage(error) {
  const status = error instanceof Refusal ? error.status : -1;
  const title = TITLES.get(status) ?? 'This page cannot be shown';
  setTitle(title);
  const retry = h('button', { type: 'button', class: 'button', onclick: () => location.reload() }, 'Try again');
  return h(
    'div',
    { class: 'problem' },
    h('h1', {}, title),
    h('p', { role: 'alert' }, messageOf(error)),
    h(
      'div',
      { class: 'row' },
      h('a', { class: 'button primary', href: '/' }, 'Back to the arena'),
      status !== 404 && retry,
    ),
  );
}
