import { svg } from './dom.js';

/** A shield 28 wide about the origin. */
export const SHIELD = 'M-12-13h24v13c0 7-5 11-12 14.5C-7 11-12 7-12 0z';

/** Sides differ in shape or letter as well as in colour. */
const OUTLINES = new Map([
  ['west', 'M0-14a14 14 0 1 0 0 28 14 14 0 0 0 0-28z'],
  ['east', 'M-8-13h16q5 0 5 5v16q0 5-5 5h-16q-5 0-5-5v-16q0-5 5-5z'],
]);

/**
 * A side's badge: round for West, square for East, and a shield for a power.
 * @param {string | number} side A team, or a power's seat.
 * @param {string} label
 */
export function crest(side, label) {
  return svg(
    'svg',
    { class: 'crest', viewBox: '-15 -15 30 30', 'data-side': side, 'aria-hidden': 'true' },
    svg('path', { d: OUTLINES.get(String(side)) ?? SHIELD }),
    svg('text', { y: 4.5 }, label.slice(0, 3)),
  );
}
