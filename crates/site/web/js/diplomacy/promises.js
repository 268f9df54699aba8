// Formal promises and their verdicts, in words.

import { h } from '../ui/dom.js';
import { capitalised } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { tag } from '../ui/parts.js';
import { regionName } from './orders.js';

/** @import { GameEvent } from '../types.js' */
/** @import { Judgement, Outcome, Pledge, Scene } from './types.js' */

/** @type {Outcome[]} */
const OUTCOMES = ['broken', 'kept', 'moot'];

/** @param {GameEvent} event */
export function isJudgement({ event }) {
  return event === 'verdict' || event === 'verdict_private';
}

/**
 * To follow "promises to": "stay out of Narva".
 * @param {Scene} scene
 * @param {Pledge} pledge
 */
export function pledgeText(scene, { region, target, to }) {
  if (region) return `stay out of ${regionName(scene, region)}`;
  if (!target) return 'keep the peace';
  return `support ${regionName(scene, target)}${to ? ` to ${regionName(scene, to)}` : ''}`;
}

/**
 * Each verdict that a promise got, with the powers that it holds for.
 * @param {Scene} scene
 * @param {Pledge} pledge
 */
function outcomesOf({ powers }, { verdicts = {} }) {
  return OUTCOMES.flatMap((outcome) => {
    const recipients = powers.filter(({ seat }) => verdicts[seat] === outcome).map(({ power }) => power);
    return recipients.length > 0 ? { outcome, recipients: recipients.join(', ') } : [];
  });
}

/**
 * A sentence for each promise of a message that was broken, or if none was, for each that was kept.
 * @param {Scene} scene
 * @param {Judgement} judgement
 */
export function judgementText(scene, { from, promises, breaches }) {
  const [told, verb] = breaches.length > 0 ? ['broken', 'breaks'] : ['kept', 'keeps'];
  const lines = promises.flatMap((pledge) =>
    outcomesOf(scene, pledge)
      .filter(({ outcome }) => outcome === told)
      .map(
        ({ recipients }) =>
          `${scene.powers[from].power} ${verb} its promise to ${recipients} to ${pledgeText(scene, pledge)}.`,
      ),
  );
  return lines.join('\n');
}

/**
 * @param {Scene} scene
 * @param {Pledge[]} pledges
 * @param {boolean} isBroadcast Then the verdicts differ from power to power.
 */
export function pledgeList(scene, pledges, isBroadcast) {
  const item = (/** @type {Pledge} */ pledge) => {
    const verdicts = outcomesOf(scene, pledge).map(({ outcome, recipients }) => {
      const label = isBroadcast ? `${outcome}: ${recipients}` : outcome;
      if (outcome === 'moot') return tag(label);
      return outcome === 'kept' ? tag([icon('check'), label], 'good') : tag([icon('dagger'), label], 'bad');
    });
    return h('li', {}, h('span', {}, icon('seal'), capitalised(pledgeText(scene, pledge))), verdicts);
  };
  return h('ul', { class: 'pledges', 'aria-label': 'Promises' }, pledges.map(item));
}
