// A year's orders in words: the same as the arrows say, for keyboards, phones and screen readers.

import { h } from '../ui/dom.js';
import { empty } from '../ui/parts.js';
import { regionName, rulingItem } from './orders.js';
import { powerCrest } from './powers.js';

/** @import { Scene, Year } from './types.js' */

/**
 * @param {Scene} scene
 * @param {Year | null} year
 */
export function yearInWords(scene, year) {
  if (!year) return empty('Orders are revealed together at the end of each year.');
  const sections = scene.powers.map(({ seat, power }) => {
    const rulings = year.results.filter((ruling) => ruling.seat === seat);
    const change = (/** @type {string} */ verb, /** @type {string[] | undefined} */ ids) =>
      ids?.length
        ? h('li', { class: 'ruling muted' }, `${verb} in ${ids.map((id) => regionName(scene, id)).join(', ')}`)
        : [];
    const items = [
      rulings.map((ruling) => rulingItem(scene, ruling, true)),
      change('Built', year.built[seat]),
      change('Disbanded', year.disbanded[seat]),
    ].flat();
    return (
      items.length > 0 &&
      h(
        'div',
        { class: 'year-power' },
        powerCrest(scene, seat),
        h('ul', { class: 'rulings', 'aria-label': power }, items),
      )
    );
  });
  return [h('h2', { class: 'eyebrow' }, `Year ${year.year}`), sections];
}
