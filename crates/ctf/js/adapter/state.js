// Builds the contract's `state` inside a seat's context, from the integers that src/script.rs sends for each tick.
// Every object is new on every tick, and is made by a literal or a rest parameter, which no bot can reach.

/**
 * @typedef {{x: number, y: number}} Cell
 * @typedef {{id: string | number, team: string, name: string}} Member
 * @typedef {{home: Cell[], jail: Cell[], half: string}} Zone
 * @typedef {object} Opening The parts of a seat's first state that never change.
 * @property {number} maxTicks
 * @property {number} capturesToWin
 * @property {number} width
 * @property {number} height
 * @property {number} border
 * @property {string[]} grid
 * @property {string} team
 * @property {string} [rules]
 * @property {Member} you
 * @property {Member[]} teammates
 * @property {Member[]} enemies
 * @property {{west: {home: Cell}, east: {home: Cell}}} flags
 * @property {{west: Zone, east: Zone}} zones
 */

// The words: the tick, the score and flag of West and then of East, and the agents in id order. Null is -1.
const WEST_AT = 1;
const EAST_AT = 5;
const AGENTS_AT = 9;
const AGENT_WORDS = 11;

// Each seat compiles this code for itself, and most games are too short for it to repay optimising. So it is written for
// V8's baseline compiler, where each property stored has a price, and a literal inside another is copied by the slow path.

/** An array literal would store its items one by one. @type {<T>(...items: T[]) => T[]} */
const listOf = (...items) => items;

/** The field that nearly every game has. Its zones are half of a state, and a literal of constants is copied whole. */
const USUAL_FIELD = {
  width: 33,
  height: 21,
  westZone() {
    const home = listOf(
      { x: 2, y: 9 },
      { x: 3, y: 9 },
      { x: 4, y: 9 },
      { x: 2, y: 10 },
      { x: 3, y: 10 },
      { x: 4, y: 10 },
      { x: 2, y: 11 },
      { x: 3, y: 11 },
      { x: 4, y: 11 },
    );
    const jail = listOf({ x: 1, y: 1 }, { x: 2, y: 1 }, { x: 1, y: 2 }, { x: 2, y: 2 });
    return { home, jail, half: 'x<16' };
  },
  eastZone() {
    const home = listOf(
      { x: 30, y: 11 },
      { x: 29, y: 11 },
      { x: 28, y: 11 },
      { x: 30, y: 10 },
      { x: 29, y: 10 },
      { x: 28, y: 10 },
      { x: 30, y: 9 },
      { x: 29, y: 9 },
      { x: 28, y: 9 },
    );
    const jail = listOf({ x: 31, y: 19 }, { x: 30, y: 19 }, { x: 31, y: 18 }, { x: 30, y: 18 });
    return { home, jail, half: 'x>16' };
  },
};

/** @param {Zone} zone */
function zoneBuilder({ home: homeCells, jail: jailCells, half }) {
  const [{ x: x0, y: y0 }, , , , { x: x1, y: y1 }, , , , { x: x2, y: y2 }] = homeCells;
  const [{ x: x3, y: y3 }, , , { x: x4, y: y4 }] = jailCells;
  return () => {
    const home = listOf(
      { x: x0, y: y0 },
      { x: x1, y: y0 },
      { x: x2, y: y0 },
      { x: x0, y: y1 },
      { x: x1, y: y1 },
      { x: x2, y: y1 },
      { x: x0, y: y2 },
      { x: x1, y: y2 },
      { x: x2, y: y2 },
    );
    const jail = listOf({ x: x3, y: y3 }, { x: x4, y: y3 }, { x: x3, y: y4 }, { x: x4, y: y4 });
    return { home, jail, half };
  };
}

/**
 * @param {Member} member
 * @param {number} at
 */
function agentBuilder({ id, team, name }, at) {
  const read = (/** @type {Int32Array} */ words) => ({
    id,
    team,
    name,
    x: words[at + 1] < 0 ? null : words[at + 1],
    y: words[at + 2] < 0 ? null : words[at + 2],
    carrying: words[at + 3] === 1,
    jailed: words[at + 4] === 1,
    jailTicks: words[at + 5],
    respawnIn: words[at + 6],
    tags: words[at + 7],
    captures: words[at + 8],
    timesJailed: words[at + 9],
    flagPickups: words[at + 10],
  });
  /** @type {ReturnType<typeof read>} */
  let last;
  let stamp = -1;
  return (/** @type {Int32Array} */ words) => {
    // While its stamp stays the same an agent has at most moved, and a copy is far cheaper than a new literal.
    if (words[at] !== stamp) {
      stamp = words[at];
      last = read(words);
    }
    const agent = { ...last };
    if (agent.x !== null) {
      agent.x = words[at + 1];
      agent.y = words[at + 2];
    }
    return agent;
  };
}

/**
 * @param {((words: Int32Array) => unknown)[]} builders At most four.
 * @returns {(words: Int32Array) => unknown[]}
 */
function listBuilder(builders) {
  const [a, b, c, d] = builders;
  /** @type {((words: Int32Array) => unknown[])[]} */
  const byLength = [
    () => [],
    (words) => [a(words)],
    (words) => listOf(a(words), b(words)),
    (words) => listOf(a(words), b(words), c(words)),
    (words) => listOf(a(words), b(words), c(words), d(words)),
  ];
  return byLength[builders.length];
}

/**
 * @param {Cell} stand
 * @param {number} at
 * @param {(string | number)[]} ids
 */
function flagBuilder({ x, y }, at, ids) {
  return (/** @type {Int32Array} */ words) => {
    const home = { x, y };
    const carrier = words[at + 3];
    return { x: words[at + 1], y: words[at + 2], carrier: carrier < 0 ? null : ids[carrier], home };
  };
}

/** @param {{opening: Opening, ids: (string | number)[]}} setup */
module.exports = function createAdapter({ opening, ids }) {
  const { maxTicks, capturesToWin, width, height, border, team, rules } = opening;
  const builder = (/** @type {Member} */ member) =>
    agentBuilder(member, AGENTS_AT + AGENT_WORDS * ids.indexOf(member.id));
  const grid = Array.prototype.slice.bind(opening.grid);
  const you = builder(opening.you);
  const teammates = listBuilder(opening.teammates.map(builder));
  const enemies = listBuilder(opening.enemies.map(builder));
  const westFlag = flagBuilder(opening.flags.west.home, WEST_AT, ids);
  const eastFlag = flagBuilder(opening.flags.east.home, EAST_AT, ids);
  const isUsual = width === USUAL_FIELD.width && height === USUAL_FIELD.height;
  const westZone = isUsual ? USUAL_FIELD.westZone : zoneBuilder(opening.zones.west);
  const eastZone = isUsual ? USUAL_FIELD.eastZone : zoneBuilder(opening.zones.east);

  const state = (/** @type {Int32Array} */ words) => {
    const flags = { west: westFlag(words), east: eastFlag(words) };
    const zones = { west: westZone(), east: eastZone(), border };
    const score = { west: words[WEST_AT], east: words[EAST_AT] };
    return {
      tick: words[0],
      maxTicks,
      capturesToWin,
      width,
      height,
      grid: grid(),
      border,
      you: you(words),
      team,
      teammates: teammates(words),
      enemies: enemies(words),
      flags,
      zones,
      score,
    };
  };
  return rules ? (/** @type {Int32Array} */ words) => ({ ...state(words), rules }) : state;
};
