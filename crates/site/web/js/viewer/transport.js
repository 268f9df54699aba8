// The controls of a replay, on the page and on the keyboard.

import { fill, h, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { onShortcut } from '../ui/keys.js';
import { copy, iconButton, menu } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';
import { eventsAt } from './events.js';
import { afterFirstFrame } from './first-frame.js';

/** @import { EventStyle } from '../types.js' */
/** @import { createPlayhead } from './playhead.js' */
/** @typedef {EventStyle & {step: number, text: string}} Moment */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];

/**
 * @param {ReturnType<typeof createPlayhead>} playhead
 * @param {{last: number, moments: Moment[], nameOf: (step: number) => string, hasAddress: boolean}} track
 */
export function createTransport(playhead, { last, moments, nameOf, hasAddress }) {
  const by = (/** @type {number} */ steps) => () => playhead.seek(playhead.step() + steps);
  const toEarlier = () => playhead.seek(moments.findLast(({ step }) => step < playhead.step())?.step ?? 0);
  const toLater = () => playhead.seek(moments.find(({ step }) => step > playhead.step())?.step ?? last);

  const toggle = h('button', { type: 'button', class: 'button primary play', onclick: playhead.toggle });
  const range = h('input', { type: 'range', min: 0, max: last, value: 0, 'aria-label': 'Position in the game' });
  range.addEventListener('input', () => playhead.seek(range.valueAsNumber));
  afterFirstFrame(() => range.before(marks(moments, last, playhead.seek)));
  const position = h('span', { class: 'position' });
  const speeds = SPEEDS.map((speed) => /** @type {[number, string]} */ ([speed, `${speed}×`]));
  const element = h(
    'div',
    { class: 'controls' },
    iconButton('previous', 'Previous event (Shift+←)', toEarlier),
    iconButton('back', 'Step back (←)', by(-1)),
    toggle,
    iconButton('forward', 'Step forward (→)', by(1)),
    iconButton('next', 'Next event (Shift+→)', toLater),
    h('div', { class: 'scrubber' }, range),
    position,
    menu('Speed', speeds, 1, playhead.setSpeed),
    hasAddress && iconButton('link', 'Copy a link to this moment', () => shareMoment(playhead.step())),
  );

  const shortcuts = new Map([
    [' ', playhead.toggle],
    ['ArrowLeft', by(-1)],
    ['ArrowRight', by(1)],
    ['Shift+ArrowLeft', toEarlier],
    ['Shift+ArrowRight', toLater],
  ]);
  onShortcut(({ shiftKey, key }) => shortcuts.get(`${shiftKey ? 'Shift+' : ''}${key}`));

  return {
    element,
    /** @param {number} step */
    show(step) {
      range.value = String(step);
      range.setAttribute('aria-valuetext', nameOf(step));
      range.style.setProperty('--done', String(step / (last || 1)));
      setText(position, nameOf(step));
    },
    /** @param {boolean} playing */
    showPlaying(playing) {
      toggle.title = toggle.ariaLabel = playing ? 'Pause (Space)' : 'Play (Space)';
      fill(toggle, icon(playing ? 'pause' : 'play'));
    },
  };
}

/**
 * Turning points above the track. The keyboard reaches them by the event buttons, so they are for the pointer only.
 * @param {Moment[]} moments
 * @param {number} last
 * @param {(step: number) => void} seek
 */
function marks(moments, last, seek) {
  const major = moments.filter(({ major }) => major);
  // Those of one step would hide each other, so each side gets one, and they stand in a row.
  const row = (/** @type {number} */ step) => {
    const all = eventsAt(major, step);
    const sides = new Set(all.flatMap(({ side }) => side ?? []));
    return (sides.size > 0 ? [...sides] : [undefined]).map((side, nth) => {
      const own = all.filter((moment) => moment.side === side || moment.side === undefined);
      const { icon: name } = own.findLast((moment) => moment.side === side) ?? own[0];
      const place = { '--at': step / (last || 1), '--nth': nth };
      const title = own.map(({ text }) => text).join('\n');
      return h(
        'span',
        { title, 'data-side': side, 'data-icon': name, ...place, onclick: () => seek(step) },
        icon(name),
      );
    });
  };
  return h('div', { class: 'marks', 'aria-hidden': 'true' }, [...new Set(major.map(({ step }) => step))].map(row));
}

/** @param {number} step */
function shareMoment(step) {
  readdress(`#t=${step}`);
  copy(location.href, 'Link');
}

/** The step that the address points at, if any. */
export function linkedStep() {
  const digits = /^#t=(\d+)$/.exec(location.hash)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
