// Orders and their results, in words.

import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { tag } from '../ui/parts.js';

/** @import { IconName } from '../ui/icons.js' */
/** @import { Order, Ruling, Scene, Verdict } from './types.js' */

/** @type {Record<Verdict, IconName>} */
export const VERDICT_ICONS = { ok: 'check', bounced: 'bounce', cut: 'cut', void: 'void', dislodged: 'cross' };

/**
 * @param {Scene} scene
 * @param {string} id
 */
export function regionName(scene, id) {
  return scene.map.regions.find((region) => region.id === id)?.name ?? id;
}

/**
 * What an army does, to follow its name: "moves to Naples".
 * @param {Scene} scene
 * @param {Order} order
 */
export function deed(scene, { type, target, to }) {
  if (type === 'hold') return 'holds';
  const destination = to ? ` to ${regionName(scene, to)}` : '';
  return target ? `supports ${regionName(scene, target)}${destination}` : `moves${destination}`;
}

/**
 * @param {Scene} scene
 * @param {Order} order
 */
export function orderText(scene, order) {
  return `${regionName(scene, order.unit)} ${deed(scene, order)}`;
}

/** @param {Verdict} verdict */
export function verdictTag(verdict) {
  return tag([icon(VERDICT_ICONS[verdict]), verdict], verdict === 'ok' ? 'good' : 'bad');
}

/**
 * @param {Scene} scene
 * @param {Ruling} ruling
 * @param {boolean} withReason Only a frame's reasons call regions by their names.
 */
export function rulingItem(scene, ruling, withReason) {
  const { order, result, reason } = ruling;
  return h(
    'li',
    { class: 'ruling' },
    h('span', {}, orderText(scene, order)),
    result && verdictTag(result),
    withReason && reason && result !== 'ok' && h('span', { class: 'muted small' }, reason),
  );
}
