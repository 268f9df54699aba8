/** @import { Point } from './types.js' */

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share 0 is `a` and 1 is `b`.
 * @param {number} [aside] How far to step off the line, to the right of travel.
 */
export function along(a, b, share, aside = 0) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const turn = aside && aside / (distance(a, b) || 1);
  return { x: a.x + dx * share - dy * turn, y: a.y + dy * share + dx * turn };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} length
 */
export function towards(from, to, length) {
  return along(from, to, length / (distance(from, to) || 1));
}

/**
 * The distance from a point to the nearest point of the segment from `a` to `b`.
 * @param {Point} point
 * @param {Point} a
 * @param {Point} b
 */
export function distanceToSegment(point, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const share = Math.max(0, Math.min(1, ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1)));
  return Math.sqrt((point.x - a.x - dx * share) ** 2 + (point.y - a.y - dy * share) ** 2);
}

/**
 * A point as SVG writes it.
 * @param {Point} point
 */
export function xy({ x, y }) {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/**
 * A fixed number from 0 to 1 for each pair of integers, so that a map always looks the same.
 * @param {number} x
 * @param {number} y
 */
export function scatter(x, y) {
  const mixed = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
  const hash = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

/**
 * Smooth noise from -1 to 1, with features about one unit wide.
 * @param {number} x
 * @param {number} y
 */
export function noise(x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [u, v] = [x - column, y - row].map((t) => t * t * (3 - 2 * t));
  const top = scatter(column, row) * (1 - u) + scatter(column + 1, row) * u;
  const bottom = scatter(column, row + 1) * (1 - u) + scatter(column + 1, row + 1) * u;
  return 2 * (top * (1 - v) + bottom * v) - 1;
}
