// The canvas: keeps it sharp at any size, and glides tokens from one frame to the next.

import { h } from '../ui/dom.js';
import { onThemeChange, themeColours } from '../ui/theme.js';
import { createEffects } from './effects.js';
import { paintTerrain } from './terrain.js';
import { layOut, paintPieces } from './tokens.js';

/** @import { GameEvent } from '../types.js' */
/** @import { Brush, Frame, Scene, Token } from './types.js' */

const COLOURS = ['west', 'east', 'on-side', 'ink', 'surface', 'gold', 'wall', 'wall-side'].concat(
  ['west', 'east', 'neutral', 'check'].map((part) => `field-${part}`),
);

/** How far each kind of event ripples, in cells. */
const RIPPLES = new Map([
  ['tag', 1.2],
  ['pickup', 1.6],
  ['free', 2.2],
  ['capture', 7],
]);

/** The longer side of the canvas, in pixels. A zoomed field would otherwise outgrow what a phone can paint. */
const LARGEST_CANVAS = 4096;

/** An agent that went further than this was jailed or released, and appears rather than glides. */
const LONGEST_GLIDE = 3;

/**
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export function createField(scene, signal) {
  const canvas = h('canvas', { role: 'img', 'aria-label': 'The field. The agent cards say where everyone is.' });
  const element = h('div', { class: 'field-frame', '--ratio': scene.width / scene.height }, canvas);
  const terrain = h('canvas');
  const effects = createEffects();
  /** @type {number[]} */
  let ringed = [];
  let pointed = -1;
  /** @type {Brush | undefined} */
  let brush;
  /** @type {Frame | undefined} */
  let frame;
  /** @type {{from: (Token | null)[], to: (Token | null)[], start: number, ms: number}} */
  let glide = { from: [], to: [], start: 0, ms: 0 };
  let request = 0;

  function prepare() {
    const { width, height } = pixelsCovered(canvas);
    const [context, backdrop] = [canvas, terrain].map((layer) => layer.getContext('2d', { alpha: false }));
    if (width === 0 || height === 0 || !context || !backdrop) return;
    canvas.width = terrain.width = width;
    canvas.height = terrain.height = height;
    const cell = width / scene.width;
    brush = { context, cell, colours: themeColours(COLOURS) };
    paintTerrain({ ...brush, context: backdrop }, scene);
    if (frame) glide = { from: [], to: layOut(frame.agents, cell), start: 0, ms: 0 };
    paint();
  }

  /** @param {number} now */
  function tokensAt(now) {
    const done = glide.ms === 0 ? 1 : Math.min(1, (now - glide.start) / glide.ms);
    return glide.to.map((to, seat) => between(glide.from[seat], to, done));
  }

  function paint() {
    cancelAnimationFrame(request);
    if (!brush || !frame) return;
    const now = performance.now();
    brush.context.resetTransform();
    brush.context.drawImage(terrain, 0, 0);
    const fading = effects.paint(brush, now);
    paintPieces(brush, frame, tokensAt(now), [...ringed, pointed]);
    if (fading || now < glide.start + glide.ms) request = requestAnimationFrame(paint);
  }

  /** @param {GameEvent[]} events */
  function addEffects(events) {
    glide.to.forEach((to, seat) => {
      const from = glide.from[seat];
      if (from && to && isWalk(from, to)) effects.trail(to.agent.carrying ? 'gold' : to.agent.team, from, to, glide.ms);
    });
    for (const { event, payload } of events) {
      const token = glide.to.find((token) => token?.agent.id === (payload.by ?? payload.id));
      const reach = RIPPLES.get(event);
      if (token && reach) effects.ripple(event === 'pickup' ? 'gold' : token.agent.team, token, reach);
    }
  }

  const resizing = new ResizeObserver(prepare);
  resizing.observe(element);
  onThemeChange(prepare, signal);
  document.fonts.ready.then(paint);
  signal.addEventListener('abort', () => resizing.disconnect());

  return {
    element,

    /**
     * @param {Frame} next
     * @param {number} glideMs Zero jumps straight there.
     * @param {GameEvent[]} events What happened on the way.
     */
    show(next, glideMs, events) {
      const start = performance.now();
      glide = { from: tokensAt(start), to: layOut(next.agents, brush?.cell ?? 1), start, ms: glideMs };
      frame = next;
      if (glideMs > 0) addEffects(events);
      else effects.clear();
      paint();
    },

    /** @param {number[]} seats Those to keep ringed, because people steer them. */
    ring(seats) {
      ringed = seats;
      paint();
    },

    /** @param {number} seat The one whose card is pointed at, or -1. */
    point(seat) {
      pointed = seat;
      paint();
    },
  };
}

/**
 * A canvas of just this size is copied to the screen, where any other would be resampled on every frame.
 * @param {Element} element
 */
function pixelsCovered(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const density = Math.min(devicePixelRatio, LARGEST_CANVAS / Math.max(right - left, bottom - top));
  const snap = (/** @type {number} */ edge) => Math.round(edge * density);
  return { width: snap(right) - snap(left), height: snap(bottom) - snap(top) };
}

/**
 * @param {Token} from
 * @param {Token} to
 */
function isWalk(from, to) {
  return Math.abs(to.x - from.x) + Math.abs(to.y - from.y) <= LONGEST_GLIDE;
}

/**
 * @param {Token | null | undefined} from
 * @param {Token | null} to
 * @param {number} done From 0 to 1.
 */
function between(from, to, done) {
  if (!to || done === 1) return to;
  if (!from || !isWalk(from, to)) return { ...to, size: to.size * (0.3 + 0.7 * done) };
  const mix = (/** @type {'x' | 'y' | 'size'} */ key) => from[key] + (to[key] - from[key]) * done;
  return { ...to, x: mix('x'), y: mix('y'), size: mix('size') };
}
