// Small pieces that many pages share.

import { h } from './dom.js';
import { icon } from './icons.js';

/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */
/** @typedef {'good' | 'bad' | 'gold'} Tone */

const TOAST_MS = 2500;
const NAME_END = 6;

/**
 * @param {Child} message
 * @param {Tone} [tone]
 */
export function notice(message, tone = 'bad') {
  const attributes = { class: 'notice', 'data-tone': tone, role: tone === 'bad' ? 'alert' : 'status' };
  return h('div', attributes, icon(tone === 'good' ? 'check' : 'warning'), h('p', {}, message));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {...Child} message */
export function empty(...message) {
  return h('p', { class: 'empty' }, message);
}

/**
 * @param {Child} label
 * @param {Tone} [tone]
 */
export function tag(label, tone) {
  return h('span', { class: 'tag', 'data-tone': tone }, label);
}

/**
 * A name in a tight place. It loses its middle first, since its end is often all that tells it from another.
 * @param {string} name
 * @param {Child} [before]
 */
export function tightName(name, before) {
  const letters = name.match(/\P{M}\p{M}*/gsu) ?? [];
  // Letters that join one another, or that run the other way, cannot be set in two parts.
  const isSplit = letters.length > 2 * NAME_END && !/[\p{sc=Arabic}\p{sc=Hebrew}\u200d]/u.test(name);
  const cut = isSplit ? -NAME_END : letters.length;
  return h(
    'span',
    { class: 'tight-name', title: name },
    h('span', { class: 'clipped' }, before, letters.slice(0, cut).join('')),
    isSplit && h('span', {}, letters.slice(cut).join('')),
  );
}

export function liveTag() {
  return h('span', { class: 'tag live', 'data-tone': 'bad' }, 'Live');
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return h('button', { type: 'button', class: 'button bare', title: label, 'aria-label': label, onclick }, icon(name));
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {string} [fullLabel] For one of several that read alike.
 */
export function smallButton(label, onclick, fullLabel) {
  return h('button', { type: 'button', class: 'button compact', 'aria-label': fullLabel, onclick }, label);
}

/**
 * A command or an address, with a button that copies it.
 * @param {string} text
 * @param {string} [label] Names the button.
 */
export function snippet(text, label = `Copy ${text}`) {
  const words = (text.match(/\S+ ?/g) ?? []).map((word) => h('span', {}, word));
  return h(
    'div',
    { class: 'snippet' },
    h('pre', {}, words),
    iconButton('copy', label, () => copy(text, 'Text')),
  );
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
export function download(contents, name) {
  const link = h('a', { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
  return h('label', { class: 'field' }, h('span', { class: 'eyebrow' }, label), control);
}

/**
 * @template {string | number} V
 * @param {string} label
 * @param {[V, string][]} options Values and their labels.
 * @param {V} chosen
 * @param {(value: V) => void} choose
 */
export function choices(label, options, chosen, choose) {
  const radios = options.map(([value, text]) => {
    const radio = h('input', { type: 'radio', name: label, checked: value === chosen, onchange: () => choose(value) });
    return h('label', {}, radio, text);
  });
  return h(
    'fieldset',
    { class: 'field' },
    h('legend', { class: 'eyebrow' }, label),
    h('div', { class: 'choices' }, radios),
  );
}

/**
 * @template {string | number} V
 * @param {string} label
 * @param {[V, string][]} options Values and their labels.
 * @param {V} chosen
 * @param {(value: V) => void} choose
 */
export function menu(label, options, chosen, choose) {
  /** @type {HTMLSelectElement} */
  const select = h(
    'select',
    { class: 'input compact', 'aria-label': label, onchange: () => choose(options[select.selectedIndex][0]) },
    options.map(([value, text]) => h('option', { value, selected: value === chosen }, text)),
  );
  return select;
}

/** @param {string} message */
export function toast(message) {
  document.querySelector('.toast')?.remove();
  const element = h('div', { class: 'toast', role: 'status' }, message);
  (document.fullscreenElement ?? document.body).append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/**
 * @param {string} text
 * @param {string} what Names the text in the confirmation.
 */
export async function copy(text, what) {
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  toast(copied || copyBySelection(text) ? `${what} copied` : 'The browser refused to copy');
}

/**
 * Pages served over plain HTTP beyond loopback have no clipboard interface.
 * @param {string} text
 */
function copyBySelection(text) {
  const area = h('textarea', { class: 'unseen', readonly: true }, text);
  document.body.append(area);
  area.select();
  const copied = document.execCommand('copy');
  area.remove();
  return copied;
}
