// Flourishes that fade: trails behind agents, and ripples where something happened.

/** @import { Brush, Cell } from './types.js' */
/** @typedef {{colour: string, born: number, lifeMs: number, from: Cell, to?: Cell, reach?: number}} Effect */

export function createEffects() {
  /** @type {Effect[]} */
  let effects = [];
  return {
    /**
     * @param {string} colour
     * @param {Cell} from
     * @param {Cell} to
     * @param {number} glideMs How long the agent takes to cover it.
     */
    trail(colour, from, to, glideMs) {
      effects.push({ colour, from, to, born: performance.now() + glideMs / 2, lifeMs: 4 * glideMs });
    },

    /**
     * @param {string} colour
     * @param {Cell} from
     * @param {number} reach In cells.
     */
    ripple(colour, from, reach) {
      effects.push({ colour, from, reach, born: performance.now(), lifeMs: 400 + 90 * reach });
    },

    clear() {
      effects = [];
    },

    /**
     * @param {Brush} brush
     * @param {number} now
     * @returns {boolean} Whether any effect is left for the next frame.
     */
    paint(brush, now) {
      effects = effects.filter(({ born, lifeMs }) => now < born + lifeMs);
      brush.context.setTransform(brush.cell, 0, 0, brush.cell, brush.cell / 2, brush.cell / 2);
      for (const effect of effects) {
        if (now >= effect.born) paintEffect(brush, effect, (now - effect.born) / effect.lifeMs);
      }
      brush.context.globalAlpha = 1;
      return effects.length > 0;
    },
  };
}

/**
 * @param {Brush} brush
 * @param {Effect} effect
 * @param {number} age From 0 to 1.
 */
function paintEffect({ context, colours }, { colour, from, to, reach = 0 }, age) {
  context.strokeStyle = colours[colour];
  context.globalAlpha = (to ? 0.35 : 0.9) * (1 - age);
  context.lineWidth = 0.34 * (1 - age / 2);
  context.lineCap = 'butt';
  context.beginPath();
  if (to) {
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
  } else {
    context.arc(from.x, from.y, 0.5 + reach * (1 - (1 - age) ** 3), 0, 2 * Math.PI);
  }
  context.stroke();
}
