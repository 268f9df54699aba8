// A contest's games in a list.

import { resultRow, withWinners } from '../lists/results.js';
import { h } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { tag } from '../ui/parts.js';
import { timeAgo } from '../ui/time.js';
import { contestPath } from './parts.js';

/** @import { AboutContest, ContestGame } from '../wire.js' */

/**
 * @param {AboutContest} contest
 * @param {ContestGame} row
 */
export function contestGameRow(contest, { id, stage, replay, played_at, sides, void: isVoid }) {
  const faults = sides.reduce((sum, side) => sum + side.faults, 0);
  const facts = [
    stage !== 'ladder' && tag(stage === 'final' ? 'Final' : 'Trial', 'gold'),
    sides.map(({ forfeit }) => forfeit).includes(true) && tag('Forfeit', 'bad'),
    faults > 0 && tag(count(faults, 'fault'), 'bad'),
    isVoid && tag('Void', 'bad'),
    played_at ? timeAgo(Date.parse(played_at)) : tag('Waiting to be played'),
  ];
  const placings = sides.map((side) => ({
    ...side,
    label: [h('bdi', {}, side.name), side.version !== null && h('span', { class: 'muted small' }, ` v${side.version}`)],
  }));
  const link = {
    href: `${contestPath(contest.id)}/games/${id}`,
    text: replay ? 'Replay' : 'Result',
    about: `game ${id}`,
  };
  return resultRow(id === null ? null : link, contest.game, withWinners(placings), facts);
}
