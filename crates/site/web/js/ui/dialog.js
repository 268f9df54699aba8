import { h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * Asks a question over the page. Escape, like the second button, says no.
 * @param {string} title
 * @param {Child} contents
 * @param {{yes: string, no?: string | null}} labels With a `no` of null, there is one button.
 * @returns {Promise<boolean>}
 */
export function ask(title, contents, { yes, no = 'Cancel' }) {
  const decline = h('button', { class: 'button', formnovalidate: true }, no);
  const form = h(
    'form',
    { method: 'dialog', class: 'stack' },
    h('h2', { id: 'dialog-title' }, title),
    typeof contents === 'string' ? h('p', {}, contents) : contents,
    h('div', { class: 'row' }, h('button', { class: 'button primary', value: 'yes' }, yes), no && decline),
  );
  // A stray Enter must not agree to something that cannot be undone.
  decline.autofocus = !form.querySelector('input, select');
  const dialog = h('dialog', { class: 'panel padded', 'aria-labelledby': 'dialog-title' }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    });
  });
}
