// For bot authors: each seat's faults, log lines, time used and model calls, and the state that it was given.

import { fill, h, onChange, setText } from '../ui/dom.js';
import { count, duration, whole } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { copy, messageOf, tag, tightName, toast } from '../ui/parts.js';
import { eventsAt } from './events.js';

/** @import { Fault, FrameSource, Game, ModelCall, SeatAnnex, StateSource, Timeline } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/**
 * @typedef {object} Tools
 * @property {StateSource} stateAt
 * @property {FrameSource} frameAt
 * @property {(step: number) => void} seek
 * @property {(step: number) => string} nameOf
 */

/** @type {SeatAnnex} */
const NO_ANNEX = { logs: [], logs_cut: false, micros: [], faults: [], calls: [] };

/**
 * @param {Game} game
 * @param {Timeline} timeline
 * @param {Tools} tools
 */
export function createInspector(game, timeline, tools) {
  const element = h('ul', { class: 'inspector' });
  /** @type {ReturnType<typeof inspectSeat>[] | undefined} Made when the tab is first opened. */
  let seats;
  return {
    element,
    /** @param {number} step */
    show(step) {
      if (element.closest('[hidden]')) return;
      if (!seats) {
        seats = timeline.seats.map((_, seat) => inspectSeat(game, timeline, seat, tools));
        element.append(...seats.map((seat) => seat.element));
      }
      const frame = tools.frameAt(step);
      for (const seat of seats) seat.show(step, frame);
    },
  };
}

/**
 * @param {Game} game
 * @param {Timeline} timeline
 * @param {number} seat
 * @param {Tools} tools
 */
function inspectSeat(game, { seats, frames, faults, annex }, seat, tools) {
  const { id, name } = seats[seat];
  const notes = annex?.seats[seat] ?? NO_ANNEX;
  const own = faults.filter((fault) => fault.seat === seat);
  let current = 0;

  const copyState = () =>
    tools.stateAt(current, seat).then(
      (state) => copy(state, 'State'),
      (error) => toast(messageOf(error)),
    );
  const button = h(
    'button',
    {
      type: 'button',
      class: 'button compact',
      'aria-label': `Copy state of seat ${id}`,
      title: 'Copy exactly what this seat was given',
      onclick: copyState,
    },
    icon('copy'),
    'State',
  );
  const time = h('span', { class: 'muted small number', title: 'Time used' });
  const now = h('div', { class: 'stack inspector-now' });
  const showNotes = onChange((/** @type {number} */ step) =>
    fill(
      now,
      eventsAt(notes.faults, step).map(({ fault }) => faultLine(faults[fault])),
      logBlock(eventsAt(notes.logs, step).map(({ text }) => `${text}\n`)),
      eventsAt(notes.calls, step).map((call) => callBlock(call, notes.calls[0].system)),
    ),
  );
  const noted = new Set([...notes.faults, ...notes.logs, ...notes.calls].map(({ step }) => step));
  const head = h(
    'div',
    { class: 'inspector-head' },
    game.crest(tools.frameAt(0), seat),
    h('strong', {}, tightName(name)),
    time,
    button,
  );

  return {
    element: h(
      'li',
      { 'data-seat': id },
      head,
      now,
      own.map((fault) => faultLink(fault, tools)),
      notes.logs_withheld && h('p', { class: 'muted small' }, 'Its log is shown only to its owner and the operator.'),
      notes.logs_cut && cutLogNote(),
      wholeGame(notes, tools),
    ),
    /**
     * @param {number} step
     * @param {unknown} frame
     */
    show(step, frame) {
      current = step;
      const asked = step < frames.length - 1 && game.isAsked(frame, seat);
      const micros = notes.micros[step] ?? null;
      button.disabled = !asked;
      setText(time, micros === null ? (asked ? 'not timed' : 'not asked') : duration(micros / 1000));
      showNotes(noted.has(step) ? step : -1);
    },
  };
}

export function cutLogNote() {
  return h('p', { class: 'small', 'data-tone': 'gold' }, 'Its log was too long to keep whole, and has been cut.');
}

/** @param {Fault} fault */
function faultLine({ kind, message }) {
  return h('p', { class: 'fault' }, tag([icon('warning'), kind], 'bad'), ' ', message);
}

/**
 * @param {Fault} fault
 * @param {Tools} tools
 */
function faultLink({ kind, message, step, count: times }, tools) {
  const text = [
    h('strong', { 'data-tone': 'bad' }, `${kind} × ${whole(times)}`),
    ' from ',
    jump(step, tools),
    ': ',
    message,
  ];
  return h('p', { class: 'fault-summary' }, text);
}

/**
 * @param {number} step
 * @param {Tools} tools
 */
function jump(step, { seek, nameOf }) {
  return h('button', { type: 'button', class: 'jump', onclick: () => seek(step) }, nameOf(step).toLowerCase());
}

/** @param {Child[]} lines */
function logBlock(lines) {
  return lines.length > 0 && h('pre', { class: 'log' }, lines);
}

/**
 * @param {ModelCall} call
 * @param {string | undefined} system The seat's standing instructions, which only its first call records.
 */
function callBlock(call, system) {
  const usage = `${whole(call.input_tokens)} tokens in, ${whole(call.output_tokens)} out, ${duration(call.millis)}`;
  const answeredBy =
    call.answered_by && !call.model.endsWith(`/${call.answered_by}`) && `, answered by ${call.answered_by}`;
  return h(
    'div',
    { class: 'call' },
    h('p', { class: 'small' }, h('strong', {}, call.model), answeredBy, h('br'), h('span', { class: 'muted' }, usage)),
    system && fold('System prompt', () => h('pre', {}, system)),
    fold('Prompt', () => h('pre', {}, call.prompt)),
    call.reasoning && fold('Reasoning', () => h('pre', {}, call.reasoning)),
    h('pre', {}, call.reply || '(no reply)'),
    call.error && h('p', { class: 'fault' }, tag('not played', 'bad'), ' ', call.error),
  );
}

/**
 * @param {SeatAnnex} notes
 * @param {Tools} tools
 */
function wholeGame({ logs, micros, calls }, tools) {
  const times = micros.filter((value) => value !== null);
  const parts = [
    times.length > 0 && `${duration(times.reduce((sum, value) => sum + value, 0) / times.length / 1000)} a move`,
    logs.length > 0 && count(logs.length, 'log line'),
    calls.length > 0 && count(calls.length, 'model call'),
  ].filter(Boolean);
  if (parts.length === 0) return null;
  const slowest = times.reduce((most, value) => Math.max(most, value), 0);
  return fold(`Whole game: ${parts.join(', ')}`, () => [
    times.length > 0 && h('p', {}, `Slowest: ${duration(slowest / 1000)} at `, jump(micros.indexOf(slowest), tools)),
    logBlock(logs.map(({ step, text }) => [jump(step, tools), ` ${text}\n`])),
    calls.map(({ step, error }) => h('p', {}, 'Model call at ', jump(step, tools), error && `: ${error}`)),
  ]);
}

/**
 * A disclosure whose contents, which may be long, are made when it is first opened.
 * @param {string} summary
 * @param {() => Child} contents
 */
function fold(summary, contents) {
  const body = h('div');
  const ontoggle = () => body.hasChildNodes() || fill(body, contents());
  return h('details', { ontoggle }, h('summary', {}, summary), body);
}
