import { crest } from '../ui/crest.js';
import { h, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { tightName } from '../ui/parts.js';

/** @import { Frame, Power, Scene } from './types.js' */

/**
 * @param {{powers: {power: string}[]}} source A scene or a frame.
 * @param {number} seat
 */
export function powerCrest({ powers }, seat) {
  return crest(seat, powers[seat].power[0]);
}

/**
 * The year, and each power's centres, armies and state.
 * @param {Scene} scene
 */
export function createBanner(scene) {
  const year = h('strong');
  const phase = h('span', { class: 'eyebrow' });
  const tiles = scene.powers.map(({ seat }) => createTile(scene, seat));
  const calendar = h('p', { class: 'calendar' }, h('span', {}, year, ` / ${scene.years_total}`), phase);
  return {
    element: h(
      'div',
      { class: 'powers' },
      calendar,
      tiles.map((tile) => tile.element),
    ),
    /**
     * @param {Frame} frame
     * @param {number[]} missed The seats that gave no orders this year.
     */
    show(frame, missed) {
      setText(year, `Year ${frame.year}`);
      setText(phase, frame.phase === 'over' ? 'Game over' : frame.phase);
      for (const [seat, tile] of tiles.entries()) tile.show(frame, missed.includes(seat));
    },
  };
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function createTile(scene, seat) {
  const { name, power } = scene.powers[seat];
  const [centres, armies] = [h('b'), h('b')];
  const state = h('span', { class: 'power-state clipped' });
  const counts = h(
    'span',
    { class: 'power-counts' },
    h('span', { title: 'Supply centres' }, icon('tower'), centres, h('span', { class: 'unseen' }, ' centres')),
    h('span', { title: 'Armies' }, icon('shield'), armies, h('span', { class: 'unseen' }, ' armies')),
  );
  const label = h('strong', {}, h('span', { class: 'unseen' }, `${power}: `), tightName(name));
  const element = h('div', { class: 'power', 'data-side': seat }, powerCrest(scene, seat), label, counts, state);
  return {
    element,
    /**
     * @param {Frame} frame
     * @param {boolean} hasMissed
     */
    show(frame, hasMissed) {
      const now = frame.powers[seat];
      setText(centres, now.centres.length);
      setText(armies, now.units.length);
      setText(state, stateOf(frame, now, hasMissed));
      element.classList.toggle('to-move', frame.seat === seat);
      element.classList.toggle('fallen', now.eliminated);
    },
  };
}

/**
 * @param {Frame} frame
 * @param {Power} power
 * @param {boolean} hasMissed
 */
function stateOf(frame, { seat, power, eliminated, civil_disorder }, hasMissed) {
  if (eliminated) return 'Eliminated';
  if (civil_disorder) return 'Civil disorder';
  if (frame.seat === seat) return frame.phase === 'orders' ? 'Ordering…' : 'Writing…';
  if (frame.phase !== 'orders' || !frame.submitted.includes(seat)) return power;
  return hasMissed ? 'Missed' : 'Sealed';
}
