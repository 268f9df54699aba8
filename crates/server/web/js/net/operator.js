// Beyond loopback, starting a game or checking a bot takes the operator's key.

import { h } from '../ui/dom.js';
import { field, notice } from '../ui/parts.js';
import { recall, remember } from '../ui/storage.js';
import { api, Refusal } from './api.js';

/**
 * Makes a request, asking for the key for as long as the server wants one. The key is kept until the tab closes.
 * @param {string} path
 * @param {{json?: object, body?: BodyInit}} options
 */
export async function asOperator(path, options) {
  let key = recall('operator', 'sessionStorage');
  for (;;) {
    try {
      return await api(path, { ...options, key });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 401) throw error;
      key = await askForKey(key !== null);
      remember('operator', key, 'sessionStorage');
      if (key === null) throw error;
    }
  }
}

/**
 * @param {boolean} again
 * @returns {Promise<string | null>}
 */
function askForKey(again) {
  const input = h('input', {
    class: 'input',
    type: 'password',
    required: true,
    pattern: ' *[!-~]+ *',
    autocomplete: 'off',
  });
  const form = h(
    'form',
    { method: 'dialog', class: 'stack' },
    h('h2', { id: 'key-title' }, 'This arena is open to the network'),
    h('p', {}, 'Only its operator may start games here.'),
    again && notice('That key was refused.'),
    field('Operator’s key', input),
    h(
      'div',
      { class: 'row' },
      h('button', { class: 'button primary', value: 'use' }, 'Continue'),
      h('button', { class: 'button', formnovalidate: true }, 'Cancel'),
    ),
  );
  const dialog = h('dialog', { class: 'panel padded', 'aria-labelledby': 'key-title' }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'use' ? input.value.trim() : null);
    });
  });
}
