// The operator's key. It shows every tournament and log, and beyond this machine it takes one to start a game.

import { h } from '../ui/dom.js';
import { field, notice } from '../ui/parts.js';
import { recall, remember } from '../ui/storage.js';
import { api, Refusal } from './api.js';

/** @returns {string | null} */
export function operatorKey() {
  return recall('operator');
}

/** @param {string | null} key Null forgets it. */
export function keepOperatorKey(key) {
  remember('operator', key);
}

/** Takes the key from the link that `tiltyard serve` prints, and out of the address bar. Says whether there was one. */
export function takeKeyFromLink() {
  const key = /^#key=([!-~]+)$/.exec(location.hash)?.[1];
  if (!key) return false;
  keepOperatorKey(key);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

/**
 * Makes a request, asking for the key for as long as the server wants one.
 * @param {string} path
 * @param {{json?: object, body?: BodyInit}} [options]
 */
export async function asOperator(path, options) {
  let key = operatorKey();
  for (;;) {
    try {
      return await api(path, { ...options, key });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 401) throw error;
      key = await askForKey(key !== null);
      keepOperatorKey(key);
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
    h('h2', { id: 'key-title' }, 'This needs the operator’s key'),
    h(
      'p',
      {},
      'It is in the link that ',
      h('code', {}, 'tiltyard serve'),
      ' prints, and in operator.key in the data folder.',
    ),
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
