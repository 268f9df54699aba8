// Paints what never moves: the halves, the neutral column, homes, jails and walls. All lengths are in cells.

import { TEAMS } from './teams.js';

/** @import { Brush, Cell, Scene, Team } from './types.js' */

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
export function paintTerrain(brush, scene) {
  // The canvas is a whole number of pixels high, so rows stretch by a hair to fill it.
  brush.context.setTransform(brush.cell, 0, 0, brush.context.canvas.height / scene.height, 0, 0);
  paintGround(brush, scene);
  for (const team of TEAMS) {
    if (scene.rules === 'ctf-2') paintNoTagSquare(brush, team, bounds(scene.zones[team].home));
    paintHome(brush, team, bounds(scene.zones[team].home));
    paintJail(brush, team, bounds(scene.zones[team].jail));
  }
  paintWalls(brush, scene);
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintGround({ context, colours }, { width, height, border }) {
  // The halves meet under the neutral column, which hides their seam.
  context.fillStyle = colours['field-west'];
  context.fillRect(0, 0, border + 1, height);
  context.fillStyle = colours['field-east'];
  context.fillRect(border + 0.5, 0, width - border, height);
  context.fillStyle = colours['field-neutral'];
  context.fillRect(border, 0, 1, height);

  context.fillStyle = colours['field-check'];
  for (let y = 0; y < height; y++) {
    for (let x = y % 2; x < width; x += 2) context.fillRect(x, y, 1, 1);
  }

  context.lineWidth = 0.07;
  context.setLineDash([0.5, 0.5]);
  context.lineDashOffset = -0.25;
  TEAMS.forEach((team, index) => {
    context.strokeStyle = colours[team];
    context.beginPath();
    context.moveTo(border + index, 0);
    context.lineTo(border + index, height);
    context.stroke();
  });
  context.setLineDash([]);
}

/** @param {Cell[]} cells */
function bounds(cells) {
  const xs = cells.map(({ x }) => x);
  const ys = cells.map(({ y }) => y);
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(x, y, Math.max(...xs) - x + 1, Math.max(...ys) - y + 1);
}

/**
 * @param {Brush} brush
 * @param {Team} team
 * @param {DOMRect} area
 */
function paintHome({ context, colours }, team, { x, y, width, height }) {
  context.fillStyle = context.strokeStyle = colours[team];
  context.lineWidth = 0.06;
  for (const inset of [0.08, width / 2 - 0.62]) {
    const side = width - 2 * inset;
    context.beginPath();
    context.roundRect(x + inset, y + inset, side, height - 2 * inset, team === 'west' ? side * 0.5 : side * 0.14);
    context.globalAlpha = 0.14;
    context.fill();
    context.globalAlpha = 0.7;
    context.stroke();
  }
  context.globalAlpha = 1;
}

/**
 * The home and the ring of cells around it.
 * @param {Brush} brush
 * @param {Team} team
 * @param {DOMRect} home
 */
function paintNoTagSquare({ context, colours }, team, { x, y, width, height }) {
  context.fillStyle = context.strokeStyle = colours[team];
  context.lineWidth = 0.06;
  context.setLineDash([0.25, 0.25]);
  context.beginPath();
  context.roundRect(x - 0.97, y - 0.97, width + 1.94, height + 1.94, 0.2);
  context.globalAlpha = 0.07;
  context.fill();
  context.globalAlpha = 0.8;
  context.stroke();
  context.globalAlpha = 1;
  context.setLineDash([]);
}

/**
 * @param {Brush} brush
 * @param {Team} team
 * @param {DOMRect} area
 */
function paintJail({ context, colours }, team, { x, y, width, height }) {
  const bars = 6;
  context.beginPath();
  context.roundRect(x + 0.03, y + 0.03, width - 0.06, height - 0.06, 0.18);
  context.fillStyle = colours['wall-side'];
  context.globalAlpha = 0.25;
  context.fill();
  context.strokeStyle = colours[team];
  context.lineWidth = 0.08;
  context.globalAlpha = 0.85;
  context.stroke();
  context.beginPath();
  for (let bar = 1; bar < bars; bar++) {
    context.moveTo(x + (bar * width) / bars, y + 0.05);
    context.lineTo(x + (bar * width) / bars, y + height - 0.05);
  }
  context.lineWidth = 0.05;
  context.globalAlpha = 0.5;
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * Neighbouring walls join into one block, rounded only at its outer corners, over a darker face that lifts it.
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintWalls({ context, colours }, { grid, width, height }) {
  const open = (/** @type {number} */ x, /** @type {number} */ y) => grid[y]?.[x] !== '#';
  const faces = new Path2D();
  const tops = new Path2D();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (open(x, y)) continue;
      const [up, right, down, left] = [open(x, y - 1), open(x + 1, y), open(x, y + 1), open(x - 1, y)];
      const corners = [up && left, up && right, down && right, down && left].map((outer) => (outer ? 0.22 : 0));
      faces.roundRect(x, y, 1, 1, corners);
      tops.roundRect(x, y, 1, down ? 0.8 : 1, corners);
    }
  }
  context.fillStyle = colours['wall-side'];
  context.fill(faces);
  context.fillStyle = colours.wall;
  context.fill(tops);
}
