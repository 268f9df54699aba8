import { h } from './dom.js';
import { icon } from './icons.js';

/**
 * A place to drop a file, or to choose one by click or keyboard. While it is on the page, a drop anywhere counts.
 * @param {string} label
 * @param {string} accept
 * @param {(file: File) => void} take
 */
export function dropZone(label, accept, take) {
  const input = h('input', { type: 'file', class: 'unseen', accept });
  const zone = h(
    'label',
    { class: 'drop' },
    input,
    icon('upload'),
    h('strong', {}, label),
    h('span', { class: 'muted' }, 'or choose one'),
  );
  input.addEventListener('change', () => {
    if (input.files?.[0]) take(input.files[0]);
    // So that the same file, once mended, can be chosen again.
    input.value = '';
  });

  /** @param {DragEvent} event */
  function drag(event) {
    if (!zone.isConnected || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    zone.classList.toggle('ready', event.type === 'dragover');
    if (event.type === 'drop' && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
  }

  for (const name of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) addEventListener(name, drag);
  return zone;
}
