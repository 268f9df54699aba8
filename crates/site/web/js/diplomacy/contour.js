// Marching squares: the outline of the area where a sampled field is positive.

import { along, xy } from './geometry.js';

/** @import { Point } from './types.js' */
/** @typedef {{columns: number, rows: number, place: (column: number, row: number) => Point}} Grid */

/**
 * @param {Grid} grid
 * @param {Float32Array} field Row by row, and negative all along the grid's edge.
 * @returns {string} SVG path data.
 */
export function contour(grid, field) {
  const next = linkCrossings(grid, field);
  let path = '';
  for (const start of next.keys()) {
    const points = [];
    /** @type {number | undefined} */
    let edge = start;
    while (edge !== undefined && next.has(edge)) {
      points.push(xy(crossing(grid, field, edge)));
      /** @type {number | undefined} */
      const following = next.get(edge);
      next.delete(edge);
      edge = following;
    }
    // Anything smaller is a speck left by the sampling.
    if (points.length > 8) path += `M${points.join(' ')}z`;
  }
  return path;
}

/**
 * Maps each grid edge that the outline crosses to the one it crosses next. The edge to the right of sample `i` is
 * numbered `2i`, and the one below it `2i + 1`.
 * @param {Grid} grid
 * @param {Float32Array} field
 */
function linkCrossings({ columns, rows }, field) {
  /** @type {Map<number, number>} */
  const next = new Map();
  for (let i = 0; i < columns * (rows - 1) - 1; i++) {
    const first = field[i] > 0;
    if (first === field[i + 1] > 0 && first === field[i + columns] > 0 && first === field[i + columns + 1] > 0)
      continue;
    const inside = [i, i + 1, i + columns + 1, i + columns].map((corner) => field[corner] > 0);
    const edges = [2 * i, 2 * (i + 1) + 1, 2 * (i + columns), 2 * i + 1];
    for (let side = 0; side < 4; side++) {
      if (inside[side] || !inside[(side + 1) % 4]) continue;
      let exit = (side + 1) % 4;
      while (inside[(exit + 1) % 4]) exit = (exit + 1) % 4;
      next.set(edges[side], edges[exit]);
    }
  }
  return next;
}

/**
 * @param {Grid} grid
 * @param {Float32Array} field
 * @param {number} edge
 */
function crossing({ columns, place }, field, edge) {
  const from = edge >> 1;
  const to = from + (edge & 1 ? columns : 1);
  const at = (/** @type {number} */ i) => place(i % columns, Math.floor(i / columns));
  return along(at(from), at(to), field[from] / (field[from] - field[to]));
}
