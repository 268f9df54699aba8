import { Refusal } from '../net/api.js';
import { untilReachable } from '../net/outage.js';
import { h } from '../ui/dom.js';
import { messageOf } from '../ui/parts.js';
import { setTitle } from '../ui/title.js';

const TITLES = new Map([
  [0, 'No connection'],
  [404, 'Not found'],
]);

/**
 * Stands in for a page that could not be shown.
 * @param {unknown} error
 * @param {string} [ownTitle]
 */
export function problemPage(error, ownTitle) {
  const status = error instanceof Refusal ? error.status : -1;
  const title = ownTitle ?? TITLES.get(status) ?? 'This page cannot be shown';
  setTitle(title);
  if (status === 0) untilReachable().then(() => location.reload());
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
      status !== 404 && !ownTitle && retry,
    ),
  );
}
