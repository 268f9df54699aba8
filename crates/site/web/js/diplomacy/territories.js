// Grows a country from a bare graph, for any map. Each region claims the land nearest to its spokes (the first part
// of the way to each neighbour), and water parts regions that are not neighbours. So a shared border means that an
// army can cross.

import { contour } from './contour.js';
import { along, distance, distanceToSegment, noise } from './geometry.js';

/** @import { Atlas, Point, Region, Scene } from './types.js' */

// These four are shares of the usual distance between neighbours.
const SPOKE = 0.4;
const COAST = 0.5;
const STRAIT = 0.07;
const ROUNDING = 0.14;

/** The distance between samples, in the map's units. */
const STEP = 6;

/**
 * @param {Scene['map']} map
 * @param {number} width
 * @param {number} height
 * @returns {Atlas}
 */
export function layOutMap(map, width, height) {
  const margin = 0.155 * Math.min(width, height);
  const regions = new Map(
    map.regions.map((region) => {
      const [x, y] = [margin + region.x * (width - 2 * margin), margin + region.y * (height - 2 * margin)];
      return [region.id, { ...region, x, y }];
    }),
  );
  const lengths = [...regions.values()]
    .flatMap((region) => region.adj.map((id) => distance(region, regions.get(id) ?? region)))
    .sort((a, b) => a - b);
  return { width, height, regions, spacing: Math.min(lengths[lengths.length >> 1] || Infinity, 1.4 * margin) };
}

/**
 * @param {Atlas} atlas
 * @param {string} id
 */
export function regionOf(atlas, id) {
  const region = atlas.regions.get(id);
  if (!region) throw new Error(`The map has no region ${id}.`);
  return region;
}

/**
 * The outline of each region and of the coast, and `depth`: how far inside its region a point lies, which is
 * negative at sea.
 * @param {Atlas} atlas
 */
export function survey(atlas) {
  const regions = [...atlas.regions.values()];
  const [columns, rows] = [Math.ceil(atlas.width / STEP) + 5, Math.ceil(atlas.height / STEP) + 5];
  const place = (/** @type {number} */ column, /** @type {number} */ row) => ({
    x: (column - 2) * STEP,
    y: (row - 2) * STEP,
  });
  const newField = () => new Float32Array(columns * rows).fill(-STEP);
  const [fields, land, inland] = [regions.map(newField), newField(), newField()];
  const claims = claimsOn(atlas, regions);
  for (let row = 1; row < rows - 1; row++) {
    for (let column = 1; column < columns - 1; column++) {
      const i = row * columns + column;
      const { first, second, lead, shore } = claims(roughen(place(column, row), atlas.spacing));
      land[i] = shore;
      fields[first][i] = inland[i] = Math.min(lead, shore);
      if (second !== first) fields[second][i] = Math.min(-lead, shore);
    }
  }
  const grid = { columns, rows, place };
  return {
    outlines: new Map(regions.map(({ id }, index) => [id, contour(grid, fields[index])])),
    coast: contour(grid, land),
    depth: (/** @type {Point} */ { x, y }) => inland[Math.round(y / STEP + 2) * columns + Math.round(x / STEP + 2)],
  };
}

/**
 * Bends straight borders into ones that look surveyed.
 * @param {Point} point
 * @param {number} spacing
 */
function roughen({ x, y }, spacing) {
  const [u, v] = [x / spacing, y / spacing];
  const wander = (/** @type {number} */ shift) =>
    0.085 * noise(2.1 * u + shift, 2.1 * v) +
    0.04 * noise(6 * u, 6 * v + shift) +
    0.016 * noise(14 * u + shift, 14 * v);
  return { x: x + spacing * wander(11), y: y + spacing * wander(47) };
}

/**
 * For a point: the two regions with the best claims to it, by how much the first leads, and how far it is from water.
 * @param {Atlas} atlas
 * @param {Region[]} regions
 */
function claimsOn(atlas, regions) {
  const spokes = regions.map((region) => region.adj.map((id) => along(region, regionOf(atlas, id), SPOKE)));
  const strangers = regions.map((region) => regions.map(({ id }) => id !== region.id && !region.adj.includes(id)));
  const [coast, strait, rounding] = [COAST, STRAIT, ROUNDING].map((share) => share * atlas.spacing);
  const gaps = new Float64Array(regions.length);
  return (/** @type {Point} */ point) => {
    let [first, second] = [0, 0];
    for (let index = 0; index < regions.length; index++) {
      let gap = distance(point, regions[index]);
      if (gap < 2 * atlas.spacing) {
        for (const tip of spokes[index]) gap = Math.min(gap, distanceToSegment(point, regions[index], tip));
      }
      gaps[index] = gap;
      if (gap < gaps[first]) [first, second] = [index, first];
      else if (second === first || gap < gaps[second]) second = index;
    }
    const [u, v] = [point.x / atlas.spacing, point.y / atlas.spacing];
    const bays = 0.17 * noise(2.6 * u + 5, 2.6 * v) + 0.07 * noise(7 * u, 7 * v + 3);
    let shore = coast * (1 + bays) - gaps[first];
    for (let index = 0; index < regions.length; index++) {
      if (strangers[first][index]) shore = softMin(shore, (gaps[index] - gaps[first]) / 2 - strait, rounding);
    }
    return { first, second, lead: (gaps[second] - gaps[first]) / 2, shore };
  };
}

/**
 * The lesser of two numbers, with the corner where they meet rounded off.
 * @param {number} a
 * @param {number} b
 * @param {number} radius
 */
function softMin(a, b, radius) {
  const overlap = Math.max(0, radius - Math.abs(a - b));
  return Math.min(a, b) - (overlap * overlap) / (4 * radius);
}
