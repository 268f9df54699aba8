// The ornament of the map, which has no bearing on the game.

import { svg } from '../ui/dom.js';
import { distance, distanceToSegment, noise, scatter, xy } from './geometry.js';
import { regionOf } from './territories.js';

/** @import { Atlas, Point } from './types.js' */

const WAVE = 'm-12 0q3-5 6 0q3-5 6 0q3-5 6 0q3-5 6 0';
const HILLS = 'm-13 5l8-13 8 13m-3-5l5-6 7 11m-17-13l1 7';
const TREE = 'm0 8v-5m-6 0l6-13 6 13z';
const REEDS = 'm-8 4h16m-8 0v-10m-3 10l-3-7m9 7l3-7';

/** Heraldry's hatchings for red, blue, green, gold and purple, by seat: a mark and the angle it is turned by. */
const HATCHINGS = [
  ['M5 0v10', 0],
  ['M5 0v10', 90],
  ['M5 0v10', -45],
  ['M4.2 5a.8.8 0 1 0 1.6 0 .8.8 0 1 0-1.6 0', 45],
  ['M5 0v10', 45],
];

/**
 * The fill of each power's land, as `url(#PREFIX-SEAT)`.
 * @param {string} prefix
 */
export function hatchings(prefix) {
  const patterns = HATCHINGS.map(([mark, angle], seat) =>
    svg(
      'pattern',
      {
        id: `${prefix}-${seat}`,
        'data-side': seat,
        width: 10,
        height: 10,
        patternUnits: 'userSpaceOnUse',
        patternTransform: `rotate(${angle})`,
      },
      svg('rect', { class: 'hatch-ground', x: -1, y: -1, width: 12, height: 12 }),
      svg('path', { class: 'hatch-mark', d: mark }),
    ),
  );
  return svg('defs', {}, patterns);
}

/**
 * Waves at sea, and hills, woods and reeds on land that nothing else needs.
 * @param {Atlas} atlas
 * @param {(point: Point) => number} depth
 */
export function ornaments(atlas, depth) {
  const regions = [...atlas.regions.values()];
  const roads = regions.flatMap((region) => region.adj.map((id) => [region, regionOf(atlas, id)]));
  const pitch = 27;
  let [waves, relief] = ['', ''];
  for (let row = 1; row * pitch < atlas.height - pitch; row++) {
    for (let column = 1; column * pitch < atlas.width - pitch; column++) {
      const luck = scatter(column, row + 500);
      const point = { x: (column + 0.5 * scatter(column, row)) * pitch, y: (row + 0.5 * scatter(row, column)) * pitch };
      if (depth(point) < -34 && luck < 0.13) waves += `M${xy(point)}${WAVE}`;
      if (depth(point) < 13 || luck > 0.8) continue;
      if (regions.some((region) => distance(region, point) < 0.38 * atlas.spacing)) continue;
      if (roads.some(([a, b]) => distanceToSegment(point, a, b) < 16)) continue;
      const lie = noise(point.x / 130, point.y / 130);
      relief += `M${xy(point)}${lie > 0.1 ? HILLS : lie > -0.45 ? TREE : REEDS}`;
    }
  }
  return [svg('path', { class: 'waves', d: waves }), svg('path', { class: 'relief', d: relief })];
}

/** @param {Point} at */
export function compassRose(at) {
  const arm = (/** @type {number} */ eighth) =>
    svg(
      'g',
      { transform: `rotate(${45 * eighth}) scale(${eighth % 2 ? 0.62 : 1})` },
      svg('path', { d: 'M0 0V-40L7-7z' }),
      svg('path', { class: 'lit', d: 'M0 0V-40L-7-7z' }),
    );
  return svg(
    'g',
    { class: 'rose', transform: `translate(${xy(at)})` },
    svg('circle', { r: 29 }),
    [1, 3, 5, 7, 0, 2, 4, 6].map(arm),
  );
}
