// Lays out and paints what moves: agents and flags.

import { opponent, TEAMS } from './teams.js';

/** @import { Agent, Brush, Cell, Frame, Team, Token } from './types.js' */

/** In CSS pixels. On a phone a token outgrows its cell, so that its id stays legible. */
const LEAST_RADIUS = 8;

/** Where a flag's pole stands so as to clear the id on a token. */
const OVERHEAD = -0.35;

/**
 * Each seat's token, or null for an agent in transit. Agents that share a cell fan out around it.
 * @param {Agent[]} agents
 * @param {number} cell The side of a cell, in the canvas's pixels.
 * @returns {(Token | null)[]}
 */
export function layOut(agents, cell) {
  return agents.map((agent) => {
    if (agent.x === null || agent.y === null) return null;
    const crowd = agents.filter(({ x, y }) => x === agent.x && y === agent.y);
    if (crowd.length === 1) return { agent, x: agent.x, y: agent.y, size: 1 };
    const angle = Math.PI * (1.25 + (2 * crowd.indexOf(agent)) / crowd.length);
    const reach = ((0.26 + 0.07 * crowd.length) * tokenWidth(cell)) / cell;
    return { agent, x: agent.x + reach * Math.cos(angle), y: agent.y + reach * Math.sin(angle), size: 0.82 };
  });
}

/**
 * @param {Brush} brush
 * @param {Frame} frame
 * @param {(Token | null)[]} tokens
 * @param {number[]} ringed The seats to pick out.
 */
export function paintPieces(brush, frame, tokens, ringed) {
  tokens.forEach((token, seat) => {
    if (token) paintToken(brush, token, ringed.includes(seat));
  });
  for (const team of TEAMS) {
    const flag = frame.flags[team];
    const guarded = frame.agents.some(({ x, y }) => x === flag.x && y === flag.y);
    if (flag.carrier === null) paintFlag(brush, team, flag, guarded ? OVERHEAD : 0.42);
  }
  for (const token of tokens) {
    if (token?.agent.carrying) paintFlag(brush, opponent(token.agent.team), token, OVERHEAD);
  }
}

/** @param {number} cell */
function tokenWidth(cell) {
  return Math.max(cell, 2 * LEAST_RADIUS * devicePixelRatio);
}

/**
 * Moves the origin to the middle of a cell, with a token's width as the unit.
 * @param {Brush} brush
 * @param {Cell} at
 * @param {number} size
 */
function focus({ context, cell }, { x, y }, size) {
  const unit = size * tokenWidth(cell);
  context.setTransform(unit, 0, 0, unit, (x + 0.5) * cell, (y + 0.5) * cell);
  return unit;
}

/**
 * West is round and East is square.
 * @param {CanvasRenderingContext2D} context
 * @param {Team} team
 * @param {number} radius
 */
function outline(context, team, radius) {
  context.beginPath();
  if (team === 'west') context.arc(0, 0, radius, 0, 2 * Math.PI);
  else context.roundRect(-0.92 * radius, -0.92 * radius, 1.84 * radius, 1.84 * radius, 0.35 * radius);
}

/**
 * @param {Brush} brush
 * @param {Token} token
 * @param {boolean} ringed
 */
function paintToken(brush, token, ringed) {
  const { context, colours } = brush;
  const { team, id, jailed, carrying } = token.agent;
  const unit = focus(brush, token, token.size);
  if (carrying) {
    outline(context, team, 0.78);
    context.fillStyle = colours.gold;
    context.globalAlpha = 0.6;
    context.fill();
    context.globalAlpha = 1;
  }
  if (ringed) {
    outline(context, team, 0.68);
    context.strokeStyle = colours.ink;
    context.lineWidth = 0.08;
    context.stroke();
  }
  outline(context, team, 0.5);
  context.fillStyle = jailed ? colours.surface : colours[team];
  context.fill();
  context.strokeStyle = jailed ? colours[team] : colours['on-side'];
  context.lineWidth = 0.07;
  context.stroke();

  // Text is set in pixels, since browsers round tiny font sizes before scaling them.
  context.scale(1 / unit, 1 / unit);
  context.font = `800 ${Math.round(unit * 0.5)}px Figtree, system-ui, sans-serif`;
  context.textAlign = 'center';
  context.fillStyle = jailed ? colours[team] : colours['on-side'];
  context.fillText(String(id).slice(0, 3), 0, unit * 0.17, unit * 0.82);
}

/**
 * West flies a pennant and East a swallowtail.
 * @param {Brush} brush
 * @param {Team} team
 * @param {Cell} at
 * @param {number} foot How far below the middle of the cell the pole stands.
 */
function paintFlag(brush, team, at, foot) {
  const { context, colours } = brush;
  focus(brush, at, 1);
  context.translate(-0.12, foot);
  context.lineJoin = context.lineCap = 'round';
  const cloth = team === 'west' ? 'M0-1.2L.95-.88L0-.55z' : 'M0-1.2H.9L.65-.89L.9-.58H0z';
  context.fillStyle = colours[team];
  context.strokeStyle = colours.ink;
  context.lineWidth = 0.05;
  context.fill(new Path2D(cloth));
  context.stroke(new Path2D(cloth));
  context.lineWidth = 0.09;
  context.stroke(new Path2D('M0 0V-1.26'));
}
