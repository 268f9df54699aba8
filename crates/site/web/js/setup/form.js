// What the two set-up pages share.

import { GAMES } from '../games.js';
import { api, queryField } from '../net/api.js';
import { mayStartGames } from '../net/exhibitions.js';
import { failureNotice } from '../net/outage.js';
import { pageHead, switcher } from '../pages/page.js';
import { fill, h, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { field, notice } from '../ui/parts.js';
import { hasOpenSeats } from './bench.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * @param {string} game
 * @param {string} lead
 */
export function setupHead(game, lead) {
  const games = [...GAMES].map(
    ([name, { title }]) => /** @type {[string, string, boolean]} */ ([title, `/play/${name}`, name === game]),
  );
  return pageHead(`Play ${GAMES.get(game)?.title}`, lead, switcher('Game', games));
}

/**
 * The value that the address gives a choice, if it is one of the options.
 * @template {string | number} V
 * @param {string} name
 * @param {[V, string][]} options
 * @param {V} fallback
 */
export function choiceFromAddress(name, options, fallback) {
  return options.find(([value]) => String(value) === queryField(name))?.[0] ?? fallback;
}

/** @param {string[]} warnings */
export function seedFromAddress(warnings) {
  const seed = queryField('seed') ?? '';
  if (/^\d{0,15}$/.test(seed)) return seed;
  warnings.push(`“${seed}” is not a seed, which is a whole number of up to 15 digits.`);
  return '';
}

/**
 * @param {string} seed
 * @param {(seed: string) => void} change
 */
export function seedField(seed, change) {
  const input = h('input', {
    class: 'input',
    value: seed,
    inputmode: 'numeric',
    pattern: '\\d{0,15}',
    placeholder: 'Random',
    title: 'A whole number',
  });
  input.addEventListener('input', () => input.validity.valid && change(input.value));
  const draw = () => {
    input.value = String(Math.floor(Math.random() * 100_000));
    change(input.value);
  };
  return h(
    'div',
    { class: 'row bottom' },
    field('Seed', input),
    h('button', { type: 'button', class: 'button', onclick: draw }, icon('again'), 'Draw'),
  );
}

/**
 * A button that starts a game, and beneath it the reason if that fails.
 * @param {Child} label
 * @param {() => Promise<unknown>} start
 * @param {{primary: boolean, trouble: HTMLElement}} place
 */
export function startButton(label, start, { primary, trouble }) {
  const button = h('button', { type: 'button', class: primary ? 'button primary' : 'button' }, label);
  button.addEventListener('click', async () => {
    if (button.form && !button.form.reportValidity()) return;
    button.disabled = true;
    fill(trouble);
    await start().catch((error) => fill(trouble, failureNotice(error)));
    button.disabled = false;
  });
  return button;
}

/**
 * @param {Child} fields
 * @param {() => Promise<unknown>} start
 */
export function settingsPanel(fields, start) {
  const trouble = h('div', { class: 'slot' });
  const label = h('span');
  const button = startButton([icon('play'), label], start, { primary: true, trouble });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    button.click();
  };
  return {
    element: h(
      'form',
      { class: 'panel padded stack settings', 'aria-label': 'Settings', onsubmit },
      fields,
      button,
      trouble,
    ),
    /** @param {string[]} seats */
    showSeats: (seats) => setText(label, hasOpenSeats(seats) ? 'Get the invitations' : 'Start'),
  };
}

/** What a visitor should know before setting up a game that they cannot start. */
export async function visitorWarning() {
  const warning = 'Only the operator can start games on this server, so you will be asked for the operator’s key.';
  return (await mayStartGames(await api('/api/lobby'))) ? null : warning;
}

/**
 * @param {{seats: Child, preview: Child, settings: Child, paste: Child}} parts
 * @param {(string | null)[]} warnings
 */
export function setupLayout({ seats, preview, settings, paste }, warnings) {
  const shown = [...new Set(warnings)].filter(Boolean).map((warning) => notice(warning, 'gold'));
  return [
    shown.length > 0 && h('div', { class: 'stack' }, shown),
    h(
      'div',
      { class: 'setup' },
      h('div', { class: 'setup-column' }, seats, paste),
      h('div', { class: 'setup-column' }, settings, preview),
    ),
  ];
}
