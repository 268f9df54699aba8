// Broken promises on the map: a dagger in the traitor's colour, at each region where one was broken.

import { svg } from '../ui/dom.js';
import { iconPath } from '../ui/icons.js';
import { judgementText } from './promises.js';
import { regionOf } from './territories.js';

/** @import { Atlas, Judgement, Scene } from './types.js' */

/**
 * @param {Scene} scene
 * @param {Atlas} atlas
 * @param {number} scale
 * @param {Judgement[]} judgements
 */
export function drawBetrayals(scene, atlas, scale, judgements) {
  const regions = new Set(judgements.flatMap(({ breaches }) => breaches.map(({ region }) => region)));
  return [...regions].flatMap((id) => {
    const here = judgements.filter(({ breaches }) => breaches.some(({ region }) => region === id));
    const { x, y } = regionOf(atlas, id);
    return [...new Set(here.map(({ from }) => from))].map((seat, nth) => {
      const own = here.filter(({ from }) => from === seat).flatMap((one) => judgementText(scene, one).split('\n'));
      const tip = [...new Set(own)].join('\n');
      const transform = `translate(${x + (32 + 30 * nth) * scale} ${y + 10 * scale}) scale(${0.9 * scale}) translate(-12 -12)`;
      return svg(
        'g',
        {
          class: 'betrayal',
          'data-side': seat,
          'data-tip': tip,
          role: 'img',
          'aria-label': tip,
          tabindex: 0,
          transform,
        },
        svg('circle', { cx: 12, cy: 12, r: 16 }),
        iconPath('dagger'),
      );
    });
  });
}
