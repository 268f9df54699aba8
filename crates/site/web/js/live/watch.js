// A game as it is played, with controls for its host and its people.

import { steer } from '../ctf/steering.js';
import { takeSeat } from '../diplomacy/seat.js';
import { gameNamed } from '../games.js';
import { sidesOf } from '../lists/results.js';
import { api, PATIENCE_MS, Refusal } from '../net/api.js';
import { follow } from '../net/stream.js';
import { fill, h } from '../ui/dom.js';
import { asSentence } from '../ui/format.js';
import { empty, notice } from '../ui/parts.js';
import { prefersStillness } from '../ui/theme.js';
import { createLayout } from '../viewer/layout.js';
import { createTicker } from '../viewer/ticker.js';
import { createBotPanel } from './bots.js';
import { createLiveControls } from './controls.js';

/** @import { Access, GameEvent, Match, Seating, Table } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @type {Record<string, (view: any, frame: any, table: Table) => Seating>} */
const SEATINGS = { ctf: steer, diplomacy: takeSeat };

const CONNECTION_NOTICES = {
  up: '',
  lost: 'The connection to the server was lost. Trying again…',
  blocked:
    'The server answers, but its live connection does not open. A proxy may be blocking WebSockets. Trying again…',
};

/** Steps that come faster than this are shown without gliding. */
const LEAST_GLIDE_MS = 30;

const RESULT_MS = 1800;

/**
 * @param {Match} match
 * @param {{key?: string, top: Child, onStatus: (match: Match) => void, signal: AbortSignal}} options
 * @returns {{element: HTMLElement, ended: Promise<Match | null>}} It ends with null if the key's seats change.
 */
export function watch(match, { key, top, onStatus, signal }) {
  const trouble = h('div', { class: 'slot connection' });
  const holder = h('div', {}, empty('Waiting for the game to start…'));
  /** @type {{scene: unknown, events: GameEvent[]}} */
  const stage = { scene: null, events: [] };
  /** @type {Access | undefined} */
  let access;
  let paced = false;
  /** @type {ReturnType<typeof open> | undefined} */
  let viewer;
  /** @type {(message: object) => void} */
  let send;

  /** @param {unknown} first */
  function open(first) {
    const game = gameNamed(match.game);
    const view = game.createView(stage, first, signal);
    const ticker = createTicker(game, stage, first);
    /** @type {Table} */
    const table = {
      match,
      people: match.seats.filter(({ seat }) => access?.seats.includes(seat)),
      events: stage.events,
      play: (json) => api(`/api/matches/${match.match_id}/move`, { json, key, patienceMs: PATIENCE_MS }),
      hold: send,
      centre: (point) => layout.centre(point),
      signal,
    };
    const seating = table.people.length > 0 ? SEATINGS[match.game](view, first, table) : undefined;
    const controls = createLiveControls(match, access?.is_host ? key : undefined, signal);
    const bots = createBotPanel(game, match, first);
    // Spectators see few messages until the end, so the ticker leads for them.
    const tabs = view.tabs.toSpliced(seating ? view.tabs.length : 0, 0, { title: 'Events', element: ticker.element });
    const parts = { controls: controls.element, tabs, top: [seating?.element, bots.element, top] };
    const layout = createLayout(match.game, view, parts, signal);
    fill(holder, layout.element);
    return { view, ticker, seating, controls, bots, layout };
  }

  const draw = oncePerFrame((step, frame, glideMs) => {
    viewer?.view.show(step, frame, glideMs);
    viewer?.ticker.show(step);
  });

  /** @type {Promise<Match | null>} */
  const ended = new Promise((end, fail) => {
    /** @type {import('../net/stream.js').Listeners} */
    const listeners = {
      access(granted) {
        if (access && JSON.stringify(access) !== JSON.stringify(granted)) end(null);
        access = granted;
      },
      match: onStatus,
      scene(scene) {
        stage.scene = scene;
      },
      event: (event) => stage.events.push(event),
      frame({ step, frame }) {
        viewer ??= open(frame);
        // Not with the drawing, which stops while the tab is hidden.
        viewer.seating?.onFrame(frame);
        draw(step, frame);
      },
      waiting(waiting) {
        paced = waiting.pace_ms > 0;
        viewer?.controls.show(waiting);
        viewer?.seating?.onWaiting?.(waiting);
        countIn(waiting.starts_in_ms, (text) => viewer?.layout.announce(text));
      },
      turn: (turn) => viewer?.seating?.onTurn?.(turn),
      notes: (notes) => viewer?.bots.show(notes),
      end(over) {
        onStatus(over);
        // Before the next game of a series, the result stays up for a moment.
        const more = over.series && over.series.index + 1 < over.series.matches.length;
        if (more) viewer?.layout.announce(verdictOf(over));
        setTimeout(end, more && paced ? RESULT_MS : 0, over);
      },
      unseated: () => end(null),
      refused: ({ message }) => fail(new Refusal(asSentence(message), 404)),
      connection(state) {
        const text = CONNECTION_NOTICES[state];
        if (trouble.textContent !== text) fill(trouble, text !== '' && notice(text));
      },
    };
    send = follow(match.match_id, key, listeners, signal);
  });

  return { element: h('div', { class: 'stack' }, trouble, holder), ended };
}

/** @param {Match} match */
function verdictOf(match) {
  const winner = sidesOf(match).find(({ won }) => won);
  if (match.status === 'void') return 'Stopped';
  return winner ? `Game to ${winner.name}` : 'A draw';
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
