// The one replay viewer, for every game, on the site and in exported files.

import { gameNamed } from '../games.js';
import { tag } from '../ui/parts.js';
import { eventsAt } from './events.js';
import { createInspector } from './inspector.js';
import { createLayout } from './layout.js';
import { createPlayhead } from './playhead.js';
import { revisedTexts } from './revisions.js';
import { createTicker } from './ticker.js';
import { createTransport, linkedStep } from './transport.js';

/** @import { FrameSource, Game, StateSource, Timeline } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Moment } from './transport.js' */

/**
 * Opens at the moment that the address names, else at `start`, else plays from the beginning.
 * @param {Timeline} timeline
 * @param {{stateAt: StateSource, start?: number, top?: Child, onEnd?: () => void, hasAddress?: boolean}} options
 * Without `hasAddress`, as for a file that was dropped on the page, no link can lead to it.
 */
export function createReplay(timeline, { stateAt, start, top, onEnd, hasAddress = true }) {
  // A replay lasts as long as its page.
  const { signal } = new AbortController();
  const { frames, events } = timeline;
  const game = gameNamed(timeline.game);
  const last = frames.length - 1;
  const textAt = revisedTexts(frames);
  /** @type {FrameSource} */
  const frameAt = (step) => JSON.parse(textAt(step));
  const opening = frameAt(0);
  const nameOf = (/** @type {number} */ step) => {
    if (timeline.clock === 'tick') return `${game.stepName} ${step}`;
    return step === last ? 'The end' : `${game.stepName} ${step + 1}`;
  };
  const playhead = createPlayhead(last, (step) => game.dwellMs(eventsAt(events, step)), show, showPlaying);
  const view = game.createView(timeline, opening, signal);
  const ticker = createTicker(game, timeline, opening, playhead.seek);
  const inspector = createInspector(game, timeline, { stateAt, frameAt, nameOf, seek: playhead.seek });
  const transport = createTransport(playhead, {
    last,
    nameOf,
    hasAddress,
    moments: momentsOf(game, timeline, opening),
  });
  const layout = createLayout(
    timeline.game,
    view,
    {
      top,
      // With a `start` it takes the place of a live game, whose column must not blink.
      isBoardFirst: start === undefined,
      controls: transport.element,
      tabs: [
        ...view.tabs,
        { title: 'Events', element: ticker.element },
        { title: timeline.faults.length > 0 ? 'Inspect ⚠︎' : 'Inspect', element: inspector.element },
      ],
      onTab: () => inspector.show(playhead.step()),
    },
    signal,
  );

  /**
   * @param {number} step
   * @param {number} glideMs
   */
  function show(step, glideMs) {
    view.show(step, frameAt(step), glideMs);
    ticker.show(step);
    inspector.show(step);
    transport.show(step);
    layout.announce(step === last ? timeline.headline : '');
    if (step === last) onEnd?.();
  }

  /** @param {boolean} playing */
  function showPlaying(playing) {
    transport.showPlaying(playing);
  }

  addEventListener('hashchange', () => playhead.seek(linkedStep() ?? playhead.step()));
  const first = linkedStep() ?? start;
  showPlaying(false);
  playhead.seek(first ?? 0);
  if (first === undefined && last > 0) playhead.play();
  return layout.element;
}

/** @param {Timeline} timeline */
export function replayFacts({ seed }) {
  return [tag('Replay'), tag(`Seed ${seed}`)];
}

/**
 * Where the event buttons stop: every event worth telling, and the first time of each fault.
 * @param {Game} game
 * @param {Timeline} timeline
 * @param {unknown} frame Any frame of the game.
 * @returns {Moment[]}
 */
function momentsOf(game, timeline, frame) {
  const { events, faults, seats } = timeline;
  const told = events.flatMap((event) => {
    const style = game.styleOf(event, frame);
    return style ? { ...style, step: event.step, text: game.tell(event, timeline) ?? '' } : [];
  });
  /** @type {Moment[]} */
  const troubles = faults.map(({ step, seat, message }) => ({
    step,
    icon: 'warning',
    major: true,
    text: `${seats[seat].name}: ${message}`,
  }));
  return [...told, ...troubles].sort((a, b) => a.step - b.step);
}
