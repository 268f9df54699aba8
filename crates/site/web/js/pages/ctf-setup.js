// The team builder. Its whole state is kept in the address.

import { TEAM_NAMES, TEAMS } from '../ctf/teams.js';
import { withQuery } from '../net/api.js';
import { SPEED_NAMES, startExhibition } from '../net/exhibitions.js';
import { loadBench } from '../setup/bench.js';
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
import { countPeople, seatRow, seatsFromAddress } from '../setup/seats.js';
import { crest } from '../ui/crest.js';
import { fill, h, keepingFocus, onChange, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { choices, iconButton } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';

/** @import { Team } from '../ctf/types.js' */
/** @import { Speed } from '../net/exhibitions.js' */
/** @import { Bench } from '../setup/bench.js' */
/** @typedef {{west: string[], east: string[], seed: string, speed: Speed, series: number, rules: string}} Setup */

const MOST_SEATS = 4;
const MOST_PEOPLE = 2;
const EXAMPLE = "module.exports = function move(state) {\n  return 'right';\n};";

/** @type {[number, string][]} */
const SERIES = [
  [1, '1 game'],
  [3, '3 games'],
  [5, '5 games'],
];

/** @type {[string, string][]} */
const RULES = [
  ['ctf-1', 'ctf-1'],
  ['ctf-2', 'ctf-2'],
];

/** @type {Record<string, string>} */
const RULES_HINTS = {
  'ctf-1': 'The rules that bots from other arenas are written for.',
  'ctf-2': 'Sitting on the flag does not pay: nobody tags from the dashed square, and pickups count before tags.',
};

const HINTS = [
  'Instant drops the delay between ticks, never the bots’ deadlines. A series swaps sides after each game.',
  'You steer with WASD, the arrow keys or the touch pad. A game with a person runs at Fast at most.',
  'The first person steers with WASD and the second with the arrow keys. A game with people runs at Fast at most.',
];

/** @param {HTMLElement} main */
export async function ctfSetupPage(main) {
  const [bench, warning] = await Promise.all([loadBench('ctf'), visitorWarning()]);
  /** @type {string[]} */
  const warnings = [];
  const setup = readAddress(bench, warnings);
  const teams = h('div', { class: 'teams' });
  const hint = h('p', { class: 'muted small' });
  const rulesHint = h('p', { class: 'muted small' });
  const caption = h('figcaption', { class: 'footnote muted small' });
  const preview = createPreview('ctf');
  const showPreview = onChange(() =>
    preview.show({
      seed: setup.seed,
      size: Math.max(setup.west.length, setup.east.length),
      options: { rules: setup.rules },
    }),
  );

  /** @param {Partial<Setup>} change */
  function update(change) {
    Object.assign(setup, change);
    readdress(addressOf(setup));
    keepingFocus(teams, () =>
      fill(
        teams,
        TEAMS.map((team) => teamPanel(bench, setup, team, update)),
      ),
    );
    setText(hint, HINTS[Math.min(MOST_PEOPLE, countPeople([...setup.west, ...setup.east]))]);
    settings.showSeats([...setup.west, ...setup.east]);
    setText(rulesHint, RULES_HINTS[setup.rules]);
    setText(
      caption,
      setup.seed ? `The field of seed ${setup.seed}.` : 'One of many fields. Set a seed to choose yours.',
    );
    showPreview(`${setup.seed} ${setup.west.length} ${setup.east.length} ${setup.rules}`);
  }

  /** @type {[string, (bot: string) => void][]} */
  const places = TEAMS.map((team) => [
    `Play it as ${TEAM_NAMES[team]}`,
    (bot) => update({ [team]: setup[team].map(() => bot) }),
  ]);
  const fields = [
    seedField(setup.seed, (seed) => update({ seed })),
    choices('Rules', RULES, setup.rules, (rules) => update({ rules })),
    rulesHint,
    choices('Speed', SPEED_NAMES, setup.speed, (speed) => update({ speed })),
    choices('Series', SERIES, setup.series, (series) => update({ series })),
    hint,
  ];
  const paste = pastePanel('ctf', EXAMPLE, bench.kept, { places, taken: () => [...setup.west, ...setup.east] });
  const settings = settingsPanel(fields, async () => (await paste.settle()) && startCtf(bench, setup));
  const parts = {
    seats: teams,
    preview: h('figure', { class: 'panel framed' }, preview.element, caption),
    settings: settings.element,
    paste: paste.element,
  };
  bench.kept.onChange(() => update({}));
  update({});
  fill(
    main,
    setupHead('ctf', 'Pick two teams. The address keeps your set-up, so it can be shared.'),
    setupLayout(parts, [warning, bench.rosterError, ...warnings]),
  );
}

/**
 * @param {Bench} bench
 * @param {Setup} setup
 */
export async function startCtf(bench, setup) {
  const { west, east, seed, speed, series, rules } = setup;
  const seats = [...west, ...east];
  if (countPeople(seats) > MOST_PEOPLE) throw new Error('One keyboard steers two people at most.');
  const exhibition = {
    game: 'ctf',
    seats: bench.seating(seats),
    west: west.length,
    series,
    options: { rules },
    seed: seed ? Number(seed) : undefined,
  };
  await startExhibition(exhibition, speed, addressOf(setup));
}

/**
 * Two house players against each other, two a side.
 * @param {Bench} bench
 * @returns {Setup}
 */
export function defaultCtf({ house: [first, second = first] }) {
  return { west: [first, first], east: [second, second], seed: '', speed: 'normal', series: 1, rules: 'ctf-1' };
}

/**
 * @param {Bench} bench
 * @param {string[]} warnings
 * @returns {Setup}
 */
function readAddress(bench, warnings) {
  const usual = defaultCtf(bench);
  const [west, east] = TEAMS.map((team) => {
    const seats = seatsFromAddress(bench, team, MOST_SEATS, warnings);
    return seats.length > 0 ? seats : usual[team];
  });
  const speed = choiceFromAddress('speed', SPEED_NAMES, usual.speed);
  return {
    west,
    east,
    seed: seedFromAddress(warnings),
    speed,
    series: choiceFromAddress('series', SERIES, usual.series),
    rules: choiceFromAddress('rules', RULES, usual.rules),
  };
}

/** @param {Setup} setup */
function addressOf(setup) {
  return withQuery('/play/ctf', { ...setup, west: setup.west.join(), east: setup.east.join() });
}

/**
 * @param {Bench} bench
 * @param {Setup} setup
 * @param {Team} team
 * @param {(change: Partial<Setup>) => void} update
 */
function teamPanel(bench, setup, team, update) {
  const seats = setup[team];
  const personAllowed = countPeople([...setup.west, ...setup.east]) < MOST_PEOPLE;
  const rows = seats.map((seat, index) => {
    const id = `${team[0]}${index + 1}`;
    const remove = iconButton('cross', `Remove seat ${id}`, () => update({ [team]: seats.toSpliced(index, 1) }));
    remove.disabled = seats.length === 1;
    const row = { label: `Seat ${id}`, crest: crest(team, id), seat, personAllowed, after: remove };
    return seatRow(bench, row, (chosen) => update({ [team]: seats.with(index, chosen) }));
  });
  const another = seats.findLast((seat) => !seat.startsWith('@')) ?? bench.house[0];
  const add = h(
    'button',
    {
      type: 'button',
      class: 'button compact',
      'aria-label': `Add a seat to ${TEAM_NAMES[team]}`,
      onclick: () => update({ [team]: [...seats, another] }),
    },
    icon('plus'),
    'Add a seat',
  );
  return h(
    'section',
    { class: 'panel padded stack team', 'data-side': team },
    h('div', { class: 'row spread' }, h('h2', {}, TEAM_NAMES[team]), seats.length < MOST_SEATS && add),
    h('ol', { class: 'stack' }, rows),
  );
}
