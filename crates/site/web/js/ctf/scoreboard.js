import { crest } from '../ui/crest.js';
import { h, setText } from '../ui/dom.js';
import { count, lineUp } from '../ui/format.js';
import { tightName } from '../ui/parts.js';
import { opponent, TEAM_NAMES, TEAMS } from './teams.js';

/** @import { Agent, Frame, Scene, Team } from './types.js' */

/**
 * @param {Scene} scene
 * @param {Agent[]} agents
 */
export function createScoreboard(scene, agents) {
  const [west, east] = TEAMS.map((team) => createSide(team, agents, scene));
  const tick = h('strong');
  const clock = h(
    'p',
    { class: 'score-clock' },
    h('span', {}, tick, ` / ${scene.maxTicks}`),
    h('span', { class: 'eyebrow' }, `First to ${scene.capturesToWin}`, scene.rules !== 'ctf-1' && ` · ${scene.rules}`),
  );
  return {
    element: h('div', { class: 'scoreboard' }, west.element, clock, east.element),
    /** @param {Frame} frame */
    show(frame) {
      setText(tick, frame.tick);
      west.show(frame);
      east.show(frame);
    },
  };
}

/**
 * @param {Team} team
 * @param {Agent[]} agents
 * @param {Scene} scene
 */
function createSide(team, agents, { names: seatNames, rules }) {
  const ours = (/** @type {Agent} */ agent) => agent.team === team;
  const names = lineUp(seatNames.filter((_, seat) => ours(agents[seat])));
  const score = h('strong', { class: 'score' });
  const detail = h('span', { class: 'eyebrow clipped' });
  const who = h('p', {}, h('span', { class: 'score-names' }, tightName(names)), detail);
  return {
    element: h('div', { class: 'score-side', 'data-side': team }, crest(team, TEAM_NAMES[team][0]), who, score),
    /** @param {Frame} frame */
    show(frame) {
      const total = (/** @type {'tags' | 'flagPickups'} */ of) =>
        frame.agents.filter(ours).reduce((sum, agent) => sum + agent[of], 0);
      const tags = count(total('tags'), 'tag');
      const tieBreak = rules === 'ctf-2' ? `${count(total('flagPickups'), 'pickup')}, ${tags}` : tags;
      const carrying = frame.flags[opponent(team)].carrier !== null;
      setText(score, frame.score[team]);
      setText(detail, `${TEAM_NAMES[team]} · ${carrying ? 'has flag' : tieBreak}`);
    },
  };
}
