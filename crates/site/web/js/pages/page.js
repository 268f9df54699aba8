// What pages have in common.

import { h } from '../ui/dom.js';
import { capitalised } from '../ui/format.js';
import { setTitle } from '../ui/title.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * Also names the browser's tab.
 * @param {string} title
 * @param {Child} [lead]
 * @param {Child} [actions]
 */
export function pageHead(title, lead, actions) {
  setTitle(title);
  return h(
    'div',
    { class: 'page-head' },
    h('div', {}, h('h1', {}, title), lead && h('p', { class: 'muted' }, lead)),
    actions,
  );
}

/**
 * @param {string} title
 * @param {Child} aside Goes beside the title.
 * @param {...Child} contents
 */
export function section(title, aside, ...contents) {
  return h('section', { class: 'stack' }, h('div', { class: 'row spread' }, h('h2', {}, title), aside), contents);
}

/**
 * Links that stand for the values of one choice.
 * @param {string} label
 * @param {[text: string, href: string, chosen: boolean][]} links
 */
export function switcher(label, links) {
  return h(
    'nav',
    { class: 'choices', 'aria-label': label },
    links.map(([text, href, chosen]) => h('a', { href, 'aria-current': chosen && 'page' }, text)),
  );
}

/** @param {Record<string, any>} facts Null ones are left out, and a map goes by its name. */
export function factList(facts) {
  const rows = Object.entries(facts)
    .filter(([, value]) => value !== null)
    .map(([name, value]) =>
      h(
        'div',
        {},
        h('dt', { class: 'eyebrow' }, capitalised(name.replaceAll('_', ' '))),
        h('dd', {}, value === true ? 'Yes' : String(value.name ?? value)),
      ),
    );
  return h('dl', { class: 'facts' }, rows);
}
