import { crest } from '../ui/crest.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { eventsAt } from '../viewer/events.js';
import { createCards, STATISTICS } from './cards.js';
import { createField } from './field.js';
import { createScoreboard } from './scoreboard.js';

/** @import { Game, Stage } from '../types.js' */
/** @import { IconName } from '../ui/icons.js' */
/** @import { Frame, Scene } from './types.js' */

/** @type {Record<string, IconName>} */
const EVENT_ICONS = { tag: 'bolt', pickup: 'flag', capture: 'crown', free: 'unlock', release: 'home', drop: 'again' };

/** @type {Game<Scene, Frame>} */
export const ctf = {
  title: 'Capture the Flag',
  stepName: 'Tick',
  createView: createCtfView,
  createBoard(scene, signal) {
    const field = createField(scene, signal);
    return { element: field.element, show: (frame, glideMs) => field.show(frame, glideMs, []) };
  },
  crest: ({ agents }, seat) => crest(agents[seat].team, String(agents[seat].id)),
  isAsked: ({ agents }, seat) => !agents[seat].jailed && agents[seat].respawnIn === 0,
  styleOf: ({ event, payload }, { agents }) => ({
    icon: EVENT_ICONS[event] ?? 'dot',
    side: payload.team ?? agents.find(({ id }) => id === payload.id)?.team,
    major: event === 'capture',
  }),
  tell: ({ text }) => text,
  when: ({ step }) => String(step),
  dwellMs: () => 120,
};

/**
 * @param {Stage<Scene>} stage
 * @param {Frame} first
 * @param {AbortSignal} signal
 */
export function createCtfView({ scene, events }, first, signal) {
  const field = createField(scene, signal);
  const scoreboard = createScoreboard(scene, first.agents);
  const cards = createCards(scene, first.agents, field.point);
  return {
    banner: scoreboard.element,
    board: field.element,
    legend: legend(scene),
    aside: cards.build,
    tabs: [],
    scene,
    ring: field.ring,
    /** @type {(step: number, frame: Frame, glideMs: number) => void} */
    show(step, frame, glideMs) {
      field.show(frame, glideMs, eventsAt(events, step));
      scoreboard.show(frame);
      cards.show(frame);
    },
  };
}

/** @param {Scene} scene */
function legend({ rules }) {
  const keys = [
    ['west', 'West'],
    ['east', 'East'],
    ['home', 'Home'],
    ...(rules === 'ctf-2' ? [['no-tags', 'No tagging from here']] : []),
    ['jail', 'Jail'],
    ['neutral', 'Neutral'],
    ['carrier', 'Carrier'],
  ];
  return h(
    'ul',
    { class: 'legend', 'aria-label': 'Key to the field' },
    keys.map(([key, label]) => h('li', {}, h('span', { class: `swatch ${key}` }), label)),
    STATISTICS.map(([, picture, label]) => h('li', {}, icon(picture), label)),
  );
}
