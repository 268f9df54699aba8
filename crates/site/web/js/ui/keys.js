// The page's own keys, and when a control gets them instead.

let isTabbing = false;
const noteInput = (/** @type {Event} */ event) => {
  isTabbing = event instanceof KeyboardEvent && (isTabbing || event.key === 'Tab');
};
for (const name of ['pointerdown', 'keydown']) addEventListener(name, noteInput, true);

/**
 * A control keeps the focus after a click, but its keys are wanted only by someone who came to it with Tab.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog, textarea, input:not([type=range], [type=radio])')) return true;
  if (!isTabbing) return false;
  if (key === ' ' && target.matches('button, summary')) return true;
  return target.matches('select, [type=radio]') || (key.startsWith('Arrow') && target.matches('[role=tab]'));
}

/**
 * @param {(event: KeyboardEvent) => (() => void) | undefined} actionFor
 * @param {AbortSignal} [signal]
 */
export function onShortcut(actionFor, signal) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey || isForControl(event) ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // Firefox would still press a clicked button, or change a clicked menu.
    if (!isTabbing && event.target instanceof HTMLElement && event.target.matches('button, select, summary')) {
      event.target.blur();
    }
    action();
  };
  addEventListener('keydown', listener, { capture: true, signal });
}
