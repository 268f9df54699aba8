import { h } from './dom.js';
import { iconButton } from './parts.js';
import { recall, remember } from './storage.js';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();

/** Applies the reader's saved choice of light or dark, and adds the button that changes it. */
export function startTheme() {
  const root = document.documentElement;
  const saved = recall('theme');
  if (saved) root.dataset.theme = saved;
  const announce = () => changes.dispatchEvent(new Event('change'));
  prefersDark.addEventListener('change', announce);
  const toggle = iconButton('theme', 'Switch between light and dark', () => {
    const dark = root.dataset.theme ? root.dataset.theme === 'dark' : prefersDark.matches;
    root.dataset.theme = dark ? 'light' : 'dark';
    remember('theme', root.dataset.theme);
    announce();
  });
  document.querySelector('.masthead')?.append(toggle);
}

/**
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onThemeChange(listener, signal) {
  changes.addEventListener('change', listener, { signal });
}

/**
 * The present values of the theme's colours, for a canvas, which cannot read CSS variables.
 * @template {string} Name
 * @param {readonly Name[]} names
 * @returns {Record<Name, string>}
 */
export function themeColours(names) {
  const probes = names.map((name) => {
    const probe = h('i');
    probe.style.color = `var(--${name})`;
    return probe;
  });
  const holder = h('div', { hidden: true }, probes);
  document.body.append(holder);
  const entries = names.map((name, index) => [name, getComputedStyle(probes[index]).color]);
  holder.remove();
  return Object.fromEntries(entries);
}

export function prefersStillness() {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}
