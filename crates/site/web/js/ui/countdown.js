import { h, setText } from './dom.js';
import { icon } from './icons.js';

const URGENT_SECONDS = 10;

/**
 * A deadline as minutes and seconds left.
 * @param {AbortSignal} signal
 */
export function countdown(signal) {
  const digits = h('span');
  const element = h(
    'span',
    { class: 'countdown', role: 'timer', title: 'Time left', hidden: true },
    icon('clock'),
    digits,
  );
  let deadline = 0;

  function show() {
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    setText(digits, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`);
    element.dataset.tone = seconds <= URGENT_SECONDS ? 'bad' : '';
  }

  const timer = setInterval(() => element.hidden || show(), 250);
  signal.addEventListener('abort', () => clearInterval(timer));
  return {
    element,
    /** @param {number | null} leftMs Null hides it. */
    set(leftMs) {
      element.hidden = leftMs === null;
      deadline = performance.now() + (leftMs ?? 0);
      show();
    },
  };
}
