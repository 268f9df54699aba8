import { crest } from '../ui/crest.js';
import { h, setText } from '../ui/dom.js';
import { count, lineUp } from '../ui/format.js';
import { opponent, TEAM_NAMES, TEAMS } from './teams.js';

/** @import { Agent, Frame, Scene, Team } from './types.js' */

/**
 * @param {Scene} scene
 * @param {Agent[]} agents
 */
export function createScoreboard(scene, agents) {
  const [west, east] = TEAMS.map((team) => createSide(team, agents, scene.names));
  const tick = h('strong');
  const clock = h(
    'p',
    { class: 'score-clock' },
    h('span', {}, tick, ` / ${scene.maxTicks}`),
    h('span', { class: 'eyebrow' }, `First to ${scene.capturesToWin}`),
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
 * @param {string[]} seatNames
 */
function createSide(team, agents, seatNames) {
  const ours = (/** @type {Agent} */ agent) => agent.team === team;
  const names = lineUp(seatNames.filter((_, seat) => ours(agents[seat])));
  const score = h('strong', { class: 'score' });
  const detail = h('span', { class: 'eyebrow clipped' });
  const who = h('p', {}, h('span', { class: 'score-names clipped', title: names }, names), detail);
  return {
    element: h('div', { class: 'score-side', 'data-side': team }, crest(team, TEAM_NAMES[team][0]), who, score),
    /** @param {Frame} frame */
    show(frame) {
      const tags = frame.agents.filter(ours).reduce((sum, agent) => sum + agent.tags, 0);
      const carrying = frame.flags[opponent(team)].carrier !== null;
      setText(score, frame.score[team]);
      setText(detail, `${TEAM_NAMES[team]} · ${carrying ? 'has flag' : count(tags, 'tag')}`);
    },
  };
}
