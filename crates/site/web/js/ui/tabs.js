import { h } from './dom.js';

/** @typedef {{title: string, element: HTMLElement}} Tab */

let made = 0;

/**
 * @param {Tab[]} items
 * @param {() => void} [onSelect] Called after the reader picks another tab.
 */
export function tabs(items, onSelect) {
  const id = `tabs-${made++}`;
  let selected = 0;
  const buttons = items.map(({ title }, index) =>
    h('button', { type: 'button', role: 'tab', id: `${id}-${index}`, onclick: () => select(index) }, title),
  );
  const panels = items.map(({ element }, index) =>
    h('div', { class: 'tab-panel', role: 'tabpanel', tabindex: 0, 'aria-labelledby': `${id}-${index}` }, element),
  );

  function mark() {
    buttons.forEach((button, index) => {
      button.setAttribute('aria-selected', String(index === selected));
      button.tabIndex = index === selected ? 0 : -1;
      panels[index].hidden = index !== selected;
    });
  }

  /** @param {number} index */
  function select(index) {
    selected = index;
    mark();
    onSelect?.();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    event.stopPropagation();
    select((selected + (event.key === 'ArrowLeft' ? items.length - 1 : 1)) % items.length);
    buttons[selected].focus();
  }

  mark();
  return h(
    'div',
    { class: 'tabs panel' },
    h('div', { class: 'tab-list', role: 'tablist', onkeydown }, buttons),
    panels,
  );
}
