// Orders drawn on the map. Lengths are in the map's units, times `scale`.

import { svg } from '../ui/dom.js';
import { iconPath } from '../ui/icons.js';
import { along, towards, xy } from './geometry.js';
import { orderText, VERDICT_ICONS } from './orders.js';
import { regionOf } from './territories.js';

/** @import { Atlas, Point, Ruling, Scene } from './types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {{shaft: SVGElement[], head?: SVGElement, mark: Point}} Drawing */

/** How far from a region's middle an arrow begins or ends. */
const CLEARANCE = 25;

/** Arrows bow to the right, so that two along one road stay apart. */
const BOW = 26;

/**
 * @param {Scene} scene
 * @param {Atlas} atlas
 * @param {number} scale
 * @param {Ruling[]} rulings
 * @returns {{lines: Child, marks: Child}} The lines go under names and armies; arrowheads and results go above.
 */
export function drawOrders(scene, atlas, scale, rulings) {
  const worthDrawing = rulings.filter(({ order, result }) => order.type !== 'hold' || result !== 'ok');
  const drawn = worthDrawing.map((ruling) => {
    const { shaft, head, mark } = draw(atlas, scale, ruling);
    const attributes = {
      class: `order ${ruling.order.type}`,
      'data-side': ruling.seat,
      'data-result': ruling.result ?? 'planned',
      'data-tip': explain(scene, ruling),
    };
    return {
      shaft: svg('g', attributes, shaft),
      head: svg('g', attributes, head),
      mark: verdictMark(scene, ruling, mark, scale),
    };
  });
  return {
    lines: drawn.map(({ shaft }) => shaft),
    marks: [...drawn.map(({ head }) => head), ...drawn.map(({ mark }) => mark)],
  };
}

/**
 * @param {Scene} scene
 * @param {Ruling} ruling
 */
function explain(scene, ruling) {
  const { seat, order, result, reason } = ruling;
  const verdict = result ? `\n${result}${reason ? `: ${reason}` : ''}` : '';
  return `${scene.powers[seat].power}: ${orderText(scene, order)}${verdict}`;
}

/**
 * @param {Atlas} atlas
 * @param {number} scale
 * @param {Ruling} ruling
 * @returns {Drawing}
 */
function draw(atlas, scale, { order }) {
  const from = regionOf(atlas, order.unit);
  if (order.type === 'hold') {
    const ring = svg('circle', { class: 'shaft', cx: from.x, cy: from.y, r: 28 * scale });
    return { shaft: [ring], mark: { x: from.x + 26 * scale, y: from.y - 20 * scale } };
  }
  const to = regionOf(atlas, order.to ?? order.target ?? order.unit);
  if (order.type === 'move') return curve(from, to, CLEARANCE * scale, scale, arrowhead);
  if (!order.to) return curve(from, to, CLEARANCE * scale, scale, knob);
  // Support for a move joins that move's arrow just short of its point.
  const mover = regionOf(atlas, order.target ?? order.unit);
  return curve(from, towards(to, along(mover, to, 0.5, BOW * scale), 2.3 * CLEARANCE * scale), 0, scale, knob);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} short How far before `to` the curve stops.
 * @param {number} scale
 * @param {(tip: Point, behind: Point, scale: number) => SVGElement} head
 * @returns {Drawing}
 */
function curve(from, to, short, scale, head) {
  const bend = along(from, to, 0.5, BOW * scale);
  const start = towards(from, bend, 0.7 * CLEARANCE * scale);
  const tip = towards(to, bend, short);
  const d = `M${xy(start)}Q${xy(bend)} ${xy(towards(tip, bend, (head === knob ? 0 : 14) * scale))}`;
  return {
    shaft: [svg('path', { class: 'casing', d }), svg('path', { class: 'shaft', d })],
    head: head(tip, bend, scale),
    mark: along(along(start, bend, 0.3), along(bend, tip, 0.3), 0.3),
  };
}

/**
 * @param {Point} tip
 * @param {Point} behind
 * @param {number} scale
 */
function arrowhead(tip, behind, scale) {
  const base = towards(tip, behind, 21 * scale);
  const corners = [tip, along(base, tip, 0, 11 * scale), along(base, tip, 0.2), along(base, tip, 0, -11 * scale)];
  return svg('path', { class: 'head', d: `M${corners.map(xy).join(' ')}z` });
}

/**
 * @param {Point} tip
 * @param {Point} _behind
 * @param {number} scale
 */
function knob(tip, _behind, scale) {
  return svg('circle', { class: 'head', cx: tip.x, cy: tip.y, r: 6.5 * scale });
}

/**
 * @param {Scene} scene
 * @param {Ruling} ruling
 * @param {Point} at
 * @param {number} scale
 */
function verdictMark(scene, ruling, at, scale) {
  if (!ruling.result) return null;
  const tip = explain(scene, ruling);
  return svg(
    'g',
    {
      class: 'verdict',
      'data-result': ruling.result,
      'data-tip': tip,
      role: 'img',
      'aria-label': tip,
      tabindex: 0,
      transform: `translate(${xy(at)}) scale(${0.68 * scale}) translate(-12 -12)`,
    },
    svg('circle', { cx: 12, cy: 12, r: 15 }),
    iconPath(VERDICT_ICONS[ruling.result]),
  );
}

/**
 * A dotted flight from the writer's land to each reader's.
 * @param {number} seat
 * @param {Point} from
 * @param {Point[]} readers
 */
export function drawDispatch(seat, from, readers) {
  const d = readers.map((to) => `M${xy(from)}Q${xy(along(from, to, 0.5, -60))} ${xy(to)}`).join('');
  const ends = readers.map(({ x, y }) => svg('circle', { cx: x, cy: y, r: 27 }));
  return svg('g', { class: 'dispatch', 'data-side': seat }, svg('path', { d }), ends);
}
