// The operator's key. It shows every tournament and log, and beyond this machine it takes one to start a game.

import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { field, notice } from '../ui/parts.js';
import { readdress, recall, remember } from '../ui/storage.js';
import { api, hasStatus } from './api.js';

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
  readdress(location.pathname + location.search);
  return true;
}

/** Whether this browser has the right key. */
export async function isOperator() {
  const key = operatorKey();
  if (key === null) return false;
  return api('/api/site/operator', { key }).catch((error) => (hasStatus(error, 401) ? false : Promise.reject(error)));
}

/** Asks for the key, and shows the page again as the operator sees it. */
export function signIn() {
  return asOperator('/api/site/operator').then(
    () => location.reload(),
    () => {},
  );
}

/**
 * Makes a request, asking for the key for as long as the server wants one.
 * @param {string} path
 * @param {{method?: string, json?: object, body?: BodyInit}} [options]
 */
export async function asOperator(path, options) {
  let key = operatorKey();
  for (;;) {
    try {
      return await api(path, { ...options, key });
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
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
async function askForKey(again) {
  const input = h('input', {
    class: 'input',
    type: 'password',
    required: true,
    pattern: ' *[!-~]+ *',
    autocomplete: 'off',
  });
  const where = [
    'It is in the link that ',
    h('code', {}, 'tiltyard serve'),
    ' prints, and in operator.key in the data folder.',
  ];
  const contents = [h('p', {}, where), again && notice('That key was refused.'), field('Operator’s key', input)];
  return (await ask('This needs the operator’s key', contents, { yes: 'Continue' })) ? input.value.trim() : null;
}
