import { crest } from '../ui/crest.js';
import { h, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { tightName } from '../ui/parts.js';
import { TEAM_NAMES, TEAMS } from './teams.js';

/** @import { IconName } from '../ui/icons.js' */
/** @import { Agent, Frame, Scene } from './types.js' */

/** @type {['captures' | 'flagPickups' | 'tags' | 'timesJailed', IconName, string][]} */
export const STATISTICS = [
  ['captures', 'crown', 'Captures'],
  ['flagPickups', 'flag', 'Flag pickups'],
  ['tags', 'bolt', 'Tags'],
  ['timesJailed', 'lock', 'Times jailed'],
];

/** Frames count the ticks served; the card counts down. */
const JAIL_TICKS = 40;

/**
 * One card for each agent, West's in one column and East's in the other.
 * @param {Scene} scene
 * @param {Agent[]} agents
 * @param {(seat: number) => void} point Told whose card is under the pointer, or -1.
 */
export function createCards(scene, agents, point) {
  /** @type {ReturnType<typeof createCard>[]} */
  let cards = [];
  let latest = agents;
  const showLatest = () => {
    for (const [seat, card] of cards.entries()) card.show(latest[seat]);
  };
  return {
    build() {
      cards = agents.map((agent, seat) => createCard(scene, agent, scene.names[seat], (on) => point(on ? seat : -1)));
      const columns = TEAMS.map((team) => {
        const own = cards.filter((_, seat) => agents[seat].team === team).map((card) => card.element);
        return h('ul', { class: 'agent-column', 'aria-label': `${TEAM_NAMES[team]}'s agents` }, own);
      });
      showLatest();
      return h('div', { class: 'agents' }, columns);
    },
    /** @param {Frame} frame */
    show(frame) {
      latest = frame.agents;
      showLatest();
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Agent} first
 * @param {string} name
 * @param {(on: boolean) => void} point
 */
function createCard(scene, { id, team }, name, point) {
  const status = h('span', { class: 'agent-status clipped' });
  const place = h('span', { class: 'agent-place', title: 'Position (x, y)' });
  const counts = STATISTICS.map(() => h('dd'));
  const statistics = STATISTICS.map(([, picture, label], index) =>
    h('div', { title: label }, h('dt', {}, icon(picture), h('span', { class: 'unseen' }, label)), counts[index]),
  );
  const element = h(
    'li',
    { class: 'agent panel', 'data-side': team, 'data-id': id },
    crest(team, String(id)),
    h('strong', {}, h('span', { class: 'unseen' }, `${id}: `), tightName(name)),
    h('p', {}, status, place),
    h('dl', {}, statistics),
  );
  element.addEventListener('pointerenter', () => point(true));
  element.addEventListener('pointerleave', () => point(false));
  return {
    element,
    /** @param {Agent} agent */
    show(agent) {
      const [state, text] = statusOf(scene, agent);
      if (element.dataset.state !== state) element.dataset.state = state;
      setText(status, text);
      setText(place, agent.x === null ? '' : `${agent.x}, ${agent.y}`);
      for (const [index, [key]] of STATISTICS.entries()) setText(counts[index], agent[key]);
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Agent} agent
 * @returns {[state: string, text: string]}
 */
function statusOf({ border }, { x, team, jailed, jailTicks, respawnIn, carrying }) {
  if (jailed) return ['out', `In jail: ${JAIL_TICKS - jailTicks}`];
  if (x === null) return ['out', `Back in ${respawnIn}`];
  if (carrying) return ['carrying', 'Has the flag'];
  if (x === border) return ['active', 'Neutral'];
  return ['active', x < border === (team === 'west') ? 'Defending' : 'Raiding'];
}
