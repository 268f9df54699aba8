import { fill, h, onChange, svg } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { countUpTo, eventsAt } from '../viewer/events.js';
import { createChart } from './chart.js';
import { createMap } from './map.js';
import { createMessages, isMessage } from './messages.js';
import { VERDICT_ICONS } from './orders.js';
import { createBanner, powerCrest } from './powers.js';
import { isJudgement } from './promises.js';
import { tell } from './story.js';
import { yearInWords } from './year.js';

/** @import { Game, GameEvent, Stage } from '../types.js' */
/** @import { IconName } from '../ui/icons.js' */
/** @import { Frame, Order, Ruling, Scene } from './types.js' */

/** @type {Record<string, IconName>} */
const EVENT_ICONS = {
  message: 'speech',
  message_private: 'lock',
  verdict: 'seal',
  verdict_private: 'seal',
  timeout: 'clock',
  timeout_private: 'clock',
  civil_disorder: 'warning',
  adjudication: 'bolt',
  centres_update: 'tower',
  power_eliminated: 'cross',
  game_end: 'crown',
};

const LONGEST_MARCH_MS = 1100;

/** @type {Game<Scene, Frame>} */
export const diplomacy = {
  title: 'Diplomacy',
  stepName: 'Turn',
  createView: createDiplomacyView,
  createBoard(scene) {
    const map = createMap(scene, false);
    map.element.inert = true;
    return { element: map.element, show: (frame) => map.showBoard(frame, 0) };
  },
  crest: powerCrest,
  isAsked: (frame, seat) => frame.seat === seat,
  styleOf({ event, payload }) {
    if (payload.breaches?.length > 0) return { icon: 'dagger', side: payload.from, major: true };
    const name = EVENT_ICONS[event];
    return name ? { icon: name, side: payload.from ?? payload.seat, major: event === 'adjudication' } : null;
  },
  tell,
  when: ({ payload }) => `Y${payload.year}`,
  dwellMs(events) {
    if (events.some(isResolution)) return 3200;
    return events.some(isMessage) ? 1100 : 300;
  },
};

/**
 * @param {Stage<Scene>} stage
 * @param {Frame} first
 */
export function createDiplomacyView({ scene, events }, first) {
  const map = createMap(scene, matchMedia('(max-width: 640px)').matches);
  const banner = createBanner(scene);
  const chart = createChart(scene);
  const messages = createMessages(scene, events);
  const orders = h('div', { class: 'year' });
  const homes = scene.powers.map(({ power }) => scene.map.regions.filter(({ home }) => home === power).length);
  let [step, frame, marchMs] = [0, first, 0];
  /** @type {Ruling[]} */
  let draft = [];
  const past = () => events.slice(0, countUpTo(events, step));

  const showYear = onChange(() => {
    map.showBoard(frame, marchMs);
    fill(orders, yearInWords(scene, frame.last_year));
    const updates = past().filter(({ event }) => event === 'centres_update');
    chart.show([homes, ...updates.map(({ payload }) => homes.map((_, seat) => payload.counts[seat] ?? 0))]);
  });
  const showMessages = onChange(() => messages.show(past()));

  /** This year's orders as far as the viewer knows them, and until there are any, last year's. */
  function showOrders() {
    const planned = [...sealedOrders(past(), frame), ...draft];
    const fresh = frame.phase === 'over' || eventsAt(events, step).some(isResolution);
    if (planned.length > 0) map.showOrders(planned, false);
    else map.showOrders(frame.last_year?.results ?? [], !fresh);
    const judged = past().filter((event) => isJudgement(event) && event.payload.year === frame.last_year?.year);
    map.showBetrayals(planned.length > 0 ? [] : judged.map(({ payload }) => payload));
  }

  return {
    banner: banner.element,
    board: map.element,
    legend: legend(scene),
    aside: () => chart.element,
    tabs: [
      { title: 'Messages', element: messages.element },
      { title: 'Orders', element: orders },
    ],
    scene,
    offer: map.offer,

    /** @param {Ruling[]} rulings The orders that a person is putting together. */
    showDraft(rulings) {
      draft = rulings;
      showOrders();
    },

    /** @type {(step: number, frame: Frame, glideMs: number) => void} */
    show(nextStep, nextFrame, glideMs) {
      [step, frame, marchMs] = [nextStep, nextFrame, Math.min(glideMs, LONGEST_MARCH_MS)];
      const year = frame.last_year?.year ?? 0;
      banner.show(frame, missedOrders(past(), frame));
      showYear(year);
      showMessages(`${year} ${past().filter(isMessage).length}`);
      showOrders();
      map.showDispatch(eventsAt(events, step).find(isMessage)?.payload, frame);
    },
  };
}

/** @param {GameEvent} event */
function isResolution({ event }) {
  return event === 'adjudication';
}

/**
 * @param {GameEvent[]} past
 * @param {Frame} frame
 * @returns {Ruling[]}
 */
function sealedOrders(past, { year, phase }) {
  if (phase !== 'orders') return [];
  return past
    .filter(({ event, payload }) => event === 'action_private' && payload.year === year)
    .flatMap(({ payload }) => payload.orders.map((/** @type {Order} */ order) => ({ seat: payload.seat, order })));
}

/**
 * The seats that are known to have let this year's deadline pass. While a game goes on, each knows only of itself.
 * @param {GameEvent[]} past
 * @param {Frame} frame
 * @returns {number[]}
 */
function missedOrders(past, { year }) {
  return past.flatMap(({ event, payload }) =>
    event === 'timeout_private' && payload.year === year ? payload.seat : [],
  );
}

/** @param {Scene} scene */
function legend({ promises }) {
  const line = (/** @type {string} */ d) =>
    svg('svg', { class: 'icon wide', viewBox: '0 0 40 24', 'aria-hidden': 'true' }, svg('path', { d }));
  return h(
    'ul',
    { class: 'legend', 'aria-label': 'Key to the map' },
    h('li', {}, icon('tower'), 'Supply centre'),
    h('li', {}, icon('shield'), 'Army'),
    h('li', {}, line('M2 12h34M29 6l7 6-7 6'), 'Move'),
    h('li', {}, line('M2 12h4m6 0h4m6 0h4m8-3a3 3 0 1 0 0 6 3 3 0 0 0 0-6'), 'Support'),
    Object.entries(VERDICT_ICONS).map(([verdict, name]) =>
      h('li', {}, h('span', { 'data-tone': verdict === 'ok' ? 'good' : 'bad' }, icon(name)), verdict),
    ),
    promises && h('li', {}, h('span', { 'data-tone': 'bad' }, icon('dagger')), 'Broken promise'),
  );
}
