import { h } from './dom.js';

/**
 * Shows the `data-tip` of whatever is pointed at, touched or focused inside a positioned element.
 * @param {HTMLElement} frame
 */
export function attachTooltip(frame) {
  const tip = h('p', { class: 'tooltip', role: 'tooltip', hidden: true });
  frame.append(tip);

  /** @param {Event} event */
  function show(event) {
    const target = event.target instanceof Element ? event.target.closest('[data-tip]') : null;
    tip.hidden = !target;
    if (!target) return;
    tip.textContent = target.getAttribute('data-tip');
    const [outer, inner] = [frame.getBoundingClientRect(), target.getBoundingClientRect()];
    const { x, y } = event instanceof PointerEvent ? event : { x: inner.x + inner.width / 2, y: inner.y };
    const above = y - outer.y - tip.offsetHeight - 14;
    tip.style.left = `${Math.max(4, Math.min(outer.width - tip.offsetWidth - 4, x - outer.x - tip.offsetWidth / 2))}px`;
    tip.style.top = `${above < 0 ? y - outer.y + 28 : above}px`;
  }

  function hide() {
    tip.hidden = true;
  }

  for (const name of ['pointermove', 'pointerdown', 'focusin']) frame.addEventListener(name, show);
  frame.addEventListener('focusout', hide);
  frame.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || hide());
  frame.addEventListener('keydown', (event) => event.key === 'Escape' && hide());
}
