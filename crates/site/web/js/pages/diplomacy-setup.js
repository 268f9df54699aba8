// Seats a Diplomacy table. Its whole state is kept in the address.

import { POWERS, sideCrest } from '../lists/results.js';
import { withQuery } from '../net/api.js';
import { SPEED_NAMES, startExhibition } from '../net/exhibitions.js';
import { GUEST, loadBench, PERSON } from '../setup/bench.js';
import {
  choiceFromAddress,
  seedField,
  seedFromAddress,
  settingsPanel,
  setupHead,
  setupLayout,
  visitorWarning,
} from '../setup/form.js';
import { pastePanel } from '../setup/paste.js';
import { createPreview } from '../setup/preview.js';
import { seatRow, seatsFromAddress } from '../setup/seats.js';
import { fill, h, keepingFocus, onChange } from '../ui/dom.js';
import { choices } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';

/** @import { Speed } from '../net/exhibitions.js' */
/** @import { Bench } from '../setup/bench.js' */
/** @typedef {{seats: string[], seed: string, speed: Speed, years: number, rounds: number, minutes: number, map: string, promises: string}} Setup */

const EXAMPLE =
  "module.exports = (turn) =>\n  turn.visible_state.phase === 'orders'\n    ? { action: 'orders', orders: [] }\n    : { action: 'pass' };";

const numbers = (/** @type {number[]} */ values) =>
  values.map((value) => /** @type {[number, string]} */ ([value, String(value)]));
const YEARS = numbers([3, 5, 10]);
const ROUNDS = numbers([1, 2, 3]);
const MINUTES = numbers([1, 2, 5, 10]);
/** @type {[string, string][]} */
const MAPS = [
  ['ring', 'The Ring'],
  ['wheel', 'The Wheel'],
];

/** @type {[string, string][]} */
const PROMISES = [
  ['off', 'Words alone'],
  ['on', 'Formal, and judged'],
];

/** @param {HTMLElement} main */
export async function diplomacySetupPage(main) {
  const [bench, warning] = await Promise.all([loadBench('diplomacy'), visitorWarning()]);
  /** @type {string[]} */
  const warnings = [];
  const setup = readAddress(bench, warnings);
  const table = h('ol', { class: 'stack' });
  const preview = createPreview('diplomacy');
  const showPreview = onChange(() => preview.show({ options: { map: setup.map } }));

  /** @param {Partial<Setup>} change */
  function update(change) {
    Object.assign(setup, change);
    readdress(addressOf(setup));
    const rows = setup.seats.map((seat, index) => {
      const row = { label: POWERS[index], crest: sideCrest('diplomacy', index), seat, personAllowed: true };
      // There is one screen, so a person who takes another power leaves the first.
      const others = (/** @type {string} */ chosen) =>
        setup.seats.map((other) => (other === PERSON && chosen === PERSON ? seat : other));
      return seatRow(bench, row, (chosen) => update({ seats: others(chosen).with(index, chosen) }));
    });
    keepingFocus(table, () => fill(table, rows));
    settings.showSeats(setup.seats);
    showPreview(setup.map);
  }

  /** @type {[string, (bot: string) => void][]} */
  const places = POWERS.map((power, index) => [
    `Play it as ${power}`,
    (bot) => update({ seats: setup.seats.with(index, bot) }),
  ]);
  const fields = [
    seedField(setup.seed, (seed) => update({ seed })),
    choices('Map', MAPS, setup.map, (map) => update({ map })),
    choices('Promises', PROMISES, setup.promises, (promises) => update({ promises })),
    choices('Speed', SPEED_NAMES, setup.speed, (speed) => update({ speed })),
    h(
      'div',
      { class: 'pair' },
      choices('Years', YEARS, setup.years, (years) => update({ years })),
      choices('Messages a year', ROUNDS, setup.rounds, (rounds) => update({ rounds })),
    ),
    choices('Minutes for a person’s turn', MINUTES, setup.minutes, (minutes) => update({ minutes })),
  ];
  const paste = pastePanel('diplomacy', EXAMPLE, bench.kept, { places, taken: () => setup.seats });
  const settings = settingsPanel(fields, async () => (await paste.settle()) && startDiplomacy(bench, setup));
  const parts = {
    seats: h('section', { class: 'panel padded stack' }, h('h2', {}, 'The five powers'), table),
    preview: h('div', { class: 'panel framed' }, preview.element),
    settings: settings.element,
    paste: paste.element,
  };
  bench.kept.onChange(() => update({}));
  update({});
  fill(
    main,
    setupHead('diplomacy', 'Take a power, invite your friends, or seat five bots and watch them scheme.'),
    setupLayout(parts, [warning, bench.rosterError, ...warnings]),
  );
}

/**
 * @param {Bench} bench
 * @param {Setup} setup
 */
export async function startDiplomacy(bench, setup) {
  const { seats, seed, speed, years, rounds, minutes, map, promises } = setup;
  const exhibition = {
    game: 'diplomacy',
    seats: bench.seating(seats),
    seed: seed ? Number(seed) : undefined,
    options: { years, negotiation_rounds: rounds, map, promises: promises === 'on' },
    deadline_ms: minutes * 60_000,
  };
  await startExhibition(exhibition, speed, addressOf(setup));
}

/**
 * A person as Red, against the first house player.
 * @param {Bench} bench
 * @returns {Setup}
 */
export function defaultDiplomacy({ house, gameOptions: options }) {
  const seats = POWERS.map((_, index) => (index === 0 ? PERSON : house[0]));
  return {
    seats,
    seed: '',
    speed: 'normal',
    years: options.years.default,
    rounds: options.negotiation_rounds.default,
    minutes: 2,
    map: MAPS[0][0],
    promises: 'off',
  };
}

/**
 * @param {Bench} bench
 * @param {string[]} warnings
 * @returns {Setup}
 */
function readAddress(bench, warnings) {
  const usual = defaultDiplomacy(bench);
  const named = seatsFromAddress(bench, 'seats', POWERS.length, warnings);
  const seats = usual.seats.map((seat, index) => named[index] ?? seat);
  return {
    // People at one screen would see one another's secrets.
    seats: seats.map((seat, index) => (seat === PERSON && index > seats.indexOf(PERSON) ? GUEST : seat)),
    seed: seedFromAddress(warnings),
    speed: choiceFromAddress('speed', SPEED_NAMES, usual.speed),
    years: choiceFromAddress('years', YEARS, usual.years),
    rounds: choiceFromAddress('rounds', ROUNDS, usual.rounds),
    minutes: choiceFromAddress('minutes', MINUTES, usual.minutes),
    map: choiceFromAddress('map', MAPS, usual.map),
    promises: choiceFromAddress('promises', PROMISES, usual.promises),
  };
}

/** @param {Setup} setup */
function addressOf(setup) {
  return withQuery('/play/diplomacy', { ...setup, seats: setup.seats.join() });
}
