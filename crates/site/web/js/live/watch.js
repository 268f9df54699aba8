// A game as it is played, with controls for the browser that started it.

import { steer } from '../ctf/steering.js';
import { takeSeat } from '../diplomacy/seat.js';
import { gameNamed } from '../games.js';
import { sidesOf } from '../lists/results.js';
import { api } from '../net/api.js';
import { follow } from '../net/stream.js';
import { fill, h } from '../ui/dom.js';
import { lineUp } from '../ui/format.js';
import { empty, notice } from '../ui/parts.js';
import { prefersStillness } from '../ui/theme.js';
import { createLayout } from '../viewer/layout.js';
import { createTicker } from '../viewer/ticker.js';
import { createLiveControls } from './controls.js';

/** @import { Command, GameEvent, Match, MatchSeat, Seating } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @type {Record<string, (view: any, frame: any, people: MatchSeat[], command: Command, signal: AbortSignal) => Seating>} */
const SEATINGS = { ctf: steer, diplomacy: takeSeat };

/** Steps that come faster than this are shown without gliding. */
const LEAST_GLIDE_MS = 30;

const RESULT_MS = 1800;

/**
 * @param {Match} match
 * @param {{key?: string, top: Child, signal: AbortSignal}} options `key` is the one that controls the match.
 * @returns {{element: HTMLElement, ended: Promise<Match>}}
 */
export function watch(match, { key, top, signal }) {
  const people = key ? match.seats.filter(({ kind }) => kind === 'person') : [];
  const lost = notice('The connection to the server was lost. Trying again…');
  const holder = h('div', {}, empty('Waiting for the game to start…'));
  /** @type {GameEvent[]} */
  const events = [];
  /** @type {unknown} */
  let scene;
  let paced = false;
  /** @type {ReturnType<typeof open> | undefined} */
  let viewer;

  /** @param {unknown} first */
  function open(first) {
    const game = gameNamed(match.game);
    /** @type {Command} */
    const command = (route, json) => api(`/api/matches/${match.match_id}/${route}`, { json, key });
    const view = game.createView({ scene, events }, first, signal);
    const ticker = createTicker(game, events, first);
    const seating = people.length > 0 ? SEATINGS[match.game](view, first, people, command, signal) : undefined;
    const controls = createLiveControls(match, key, signal);
    // Spectators see few messages until the end, so the ticker leads for them.
    const tabs = view.tabs.toSpliced(seating ? view.tabs.length : 0, 0, { title: 'Events', element: ticker.element });
    const layout = createLayout(match.game, view, { controls: controls.element, tabs, top: [seating?.element, top] });
    fill(holder, layout.element);
    return { view, ticker, seating, controls, layout };
  }

  const draw = oncePerFrame((step, frame, glideMs) => {
    viewer?.view.show(step, frame, glideMs);
    viewer?.ticker.show(step);
  });

  /** @type {Promise<Match>} */
  const ended = new Promise((end) => {
    follow(
      match.match_id,
      people.length > 0 ? { seat: people[0].seat, key } : {},
      {
        scene(data) {
          scene = data;
        },
        event: (event) => events.push(event),
        frame({ step, frame }) {
          viewer ??= open(frame);
          draw(step, frame);
        },
        waiting(waiting) {
          paced = waiting.pace_ms > 0;
          viewer?.controls.show(waiting);
          viewer?.seating?.onWaiting?.(waiting);
          countIn(waiting.starts_in_ms, (text) => viewer?.layout.announce(text));
        },
        turn: (turn) => viewer?.seating?.onTurn?.(turn),
        end(over) {
          // Before the next game of a series, the result stays up for a moment.
          const more = over.series && over.series.index + 1 < over.series.matches.length;
          if (more) viewer?.layout.announce(verdictOf(over));
          setTimeout(end, more && paced ? RESULT_MS : 0, over);
        },
      },
      (connected) => {
        lost.hidden = connected;
      },
      signal,
    );
  });

  lost.hidden = true;
  return { element: h('div', { class: 'stack' }, lost, holder), ended };
}

/** @param {Match} match */
function verdictOf(match) {
  const winners = sidesOf(match).filter(({ won }) => won);
  if (match.status === 'void') return 'Stopped';
  return winners.length > 0 ? `Game to ${lineUp(winners.map(({ name }) => name))}` : 'A draw';
}

/**
 * Draws only the newest of the steps that arrive between two paints, gliding for as long as steps have been taking.
 * @param {(step: number, frame: unknown, glideMs: number) => void} show
 * @returns {(step: number, frame: unknown) => void}
 */
export function oncePerFrame(show) {
  let request = 0;
  let shown = { step: -1, at: 0 };
  let stepMs = 120;
  return (step, frame) => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame((now) => {
      const follows = shown.step >= 0 && step === shown.step + 1;
      if (follows) stepMs += (Math.min(now - shown.at, 2 * stepMs + 100) - stepMs) / 3;
      shown = { step, at: now };
      show(step, frame, follows && stepMs >= LEAST_GLIDE_MS && !prefersStillness() ? stepMs : 0);
    });
  };
}

let countInTimer = 0;

/**
 * @param {number} leftMs
 * @param {(text: string) => void} announce
 */
function countIn(leftMs, announce) {
  clearTimeout(countInTimer);
  announce(leftMs > 0 ? `Ready: ${Math.ceil(leftMs / 1000)}` : '');
  const wait = leftMs % 1000 || 1000;
  if (leftMs > 0) countInTimer = setTimeout(() => countIn(leftMs - wait, announce), wait);
}
