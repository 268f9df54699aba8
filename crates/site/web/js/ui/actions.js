// Controls that ask the server for something, and say so if it refuses.

import { failureNotice } from '../net/outage.js';
import { ask } from './dialog.js';
import { fill, h } from './dom.js';
import { messageOf } from './parts.js';

/** @import { Child } from './dom.js' */

/**
 * A small button. A failure is shown over the page, since the button may be far from any place for a notice.
 * @param {Child} label
 * @param {() => Promise<unknown>} act
 * @param {string} [fullLabel] For one of several that read alike.
 */
export function actionButton(label, act, fullLabel) {
  const button = h('button', { type: 'button', class: 'button compact', 'aria-label': fullLabel }, label);
  let isBusy = false;
  button.addEventListener('click', async () => {
    if (isBusy) return;
    isBusy = true;
    // Not `disabled`, which would take the focus away from it.
    button.ariaBusy = 'true';
    await act().catch((error) => tell('That did not work', messageOf(error)));
    [isBusy, button.ariaBusy] = [false, null];
  });
  return button;
}

/**
 * A form that is sent once at a time, and keeps what was typed if that fails.
 * @param {string} label Of its button.
 * @param {Child} fields
 * @param {() => Promise<unknown>} send
 */
export function actionForm(label, fields, send) {
  const trouble = h('div', { class: 'slot' });
  const button = h('button', { class: 'button primary' }, label);
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    button.disabled = true;
    fill(trouble);
    await send().catch((error) => fill(trouble, failureNotice(error)));
    button.disabled = false;
  };
  return h('form', { class: 'stack', onsubmit }, fields, h('div', { class: 'row' }, button), trouble);
}

/**
 * @param {string} title
 * @param {Child} contents
 */
export function tell(title, contents) {
  return ask(title, contents, { yes: 'Close', no: null });
}
