// Centres by year, a line for each power.

import { SHIELD } from '../ui/crest.js';
import { fill, h, svg } from '../ui/dom.js';
import { xy } from './geometry.js';

/** @import { Scene } from './types.js' */

const PLOT = { left: 22, right: 334, top: 12, bottom: 122 };
const DASHES = ['none', '7 3', '0.1 4.5', '10 3 1 3', '3.5 4'];

/** @param {Scene} scene */
export function createChart(scene) {
  const picture = svg('svg', { class: 'chart', viewBox: '0 0 390 142', role: 'img' });
  const caption = h('figcaption', { class: 'eyebrow' }, 'Supply centres by year');
  return {
    element: h('figure', { class: 'panel chart-panel' }, caption, picture),
    /** @param {number[][]} counts Each seat's centres at the start, then after each year. */
    show(counts) {
      const most = Math.max(scene.win_centres, ...counts.flat());
      const x = (/** @type {number} */ year) => PLOT.left + ((PLOT.right - PLOT.left) * year) / scene.years_total;
      const y = (/** @type {number} */ centres) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * centres) / most;
      const latest = counts[counts.length - 1];
      const lines = scene.powers.map(({ seat, power }) => {
        // Level lines run side by side, and level shields stand in a row.
        const points = counts.map((year, index) => xy({ x: x(index), y: y(year[seat]) + 1.6 * (seat - 2) }));
        const ahead = latest.slice(0, seat).filter((centres) => centres === latest[seat]).length;
        const end = { x: x(counts.length - 1) + 9 + 14 * ahead, y: y(latest[seat]) };
        return svg(
          'g',
          { 'data-side': seat },
          svg('polyline', { points: points.join(' '), 'stroke-dasharray': DASHES[seat] }),
          svg(
            'g',
            { class: 'crest', transform: `translate(${xy(end)}) scale(0.54)` },
            svg('path', { d: SHIELD }),
            svg('text', { y: 5.5 }, power[0]),
          ),
        );
      });
      const story = scene.powers.map(({ seat, power }) => `${power}: ${counts.map((year) => year[seat]).join(', ')}`);
      picture.setAttribute('aria-label', story.join('. '));
      fill(picture, axes(scene, most, x, y), lines);
    },
  };
}

/**
 * @param {Scene} scene
 * @param {number} most
 * @param {(year: number) => number} x
 * @param {(centres: number) => number} y
 */
function axes({ years_total, win_centres }, most, x, y) {
  const ticks = (/** @type {number} */ end, /** @type {number} */ room) => {
    const stride = Math.ceil(end / room);
    return Array.from({ length: Math.floor(end / stride) + 1 }, (_, index) => index * stride);
  };
  const rule = (/** @type {number} */ centres) => `M${PLOT.left} ${y(centres)}H${PLOT.right}`;
  return svg(
    'g',
    { class: 'axes' },
    svg('path', { d: ticks(most, 5).map(rule).join('') }),
    svg('path', { class: 'goal', d: rule(win_centres) }),
    svg('text', { class: 'goal', x: PLOT.left + 4, y: y(win_centres) + 12 }, `${win_centres} win`),
    ticks(most, 5).map((centres) => svg('text', { x: 9, y: y(centres) + 4 }, centres)),
    ticks(years_total, 10)
      .slice(1)
      .map((year) => svg('text', { x: x(year), y: PLOT.bottom + 17 }, year)),
  );
}
