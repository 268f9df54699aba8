// A year's turning points in a few words. The events' own texts list every order by its ids, for agents.

import { count } from '../ui/format.js';
import { regionName } from './orders.js';
import { isJudgement, judgementText, pledgeText } from './promises.js';

/** @import { GameEvent, Stage } from '../types.js' */
/** @import { Pledge, Ruling, Scene } from './types.js' */
/** @typedef {Record<string, number | null>} Owners */

/**
 * @param {GameEvent} told
 * @param {Stage<Scene>} stage
 */
export function tell(told, { scene, events }) {
  const { event, payload, text } = told;
  if (event === 'adjudication') return battles(scene, payload);
  if (isJudgement(told)) return judgementText(scene, payload);
  if (payload.promises) {
    const promised = payload.promises.map((/** @type {Pledge} */ pledge) => pledgeText(scene, pledge));
    return `${text?.split('\n')[0]}\nIt promises to ${promised.join(', and to ')}.`;
  }
  if (event !== 'centres_update') return text;
  const opening = events.find((other) => other.event === 'year_start' && other.payload.year === payload.year);
  return conquests(scene, opening?.payload.owners ?? {}, payload);
}

/**
 * @param {Scene} scene
 * @param {{results: Ruling[], dislodged: {seat: number, region: string, by: string}[]}} year
 */
function battles(scene, { results, dislodged }) {
  const moves = results.filter(({ order }) => order.type === 'move');
  const made = moves.filter(({ result }) => result === 'ok').length;
  const summary =
    moves.length === 0
      ? 'nobody moves'
      : `${made} of ${count(moves.length, 'move')} ${made === 1 ? 'succeeds' : 'succeed'}`;
  const routs = dislodged.map(({ seat, region, by }) => {
    const victor = results.find(({ order }) => order.unit === by)?.seat ?? seat;
    return `${scene.powers[victor].power} dislodges ${scene.powers[seat].power} from ${regionName(scene, region)}.`;
  });
  return [`The orders are revealed: ${summary}.`, ...routs].join('\n');
}

/**
 * @param {Scene} scene
 * @param {Owners} before
 * @param {{owners: Owners, builds: Record<number, string[]>, disbands: Record<number, string[]>}} year
 */
function conquests(scene, before, { owners, builds, disbands }) {
  const lines = scene.powers.flatMap(({ seat, power }) => {
    const taken = Object.keys(owners).filter((id) => owners[id] === seat && before[id] !== seat);
    const deeds = Object.entries({ takes: taken, 'builds in': builds[seat], 'disbands in': disbands[seat] })
      .filter(([, ids]) => ids?.length > 0)
      .map(([verb, ids]) => `${verb} ${ids.map((id) => regionName(scene, id)).join(', ')}`);
    return deeds.length > 0 ? `${power} ${deeds.join(' and ')}.` : [];
  });
  return lines.join('\n') || 'No centre changes hands.';
}
