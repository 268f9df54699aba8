// Builds the contract's `state` inside a seat's context, from the integers that src/script.rs sends for each tick.
// Every object is new on every tick, and is made by a literal, which nothing that a bot changes can reach.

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

// A context lasts one game, which is too short for this code to repay optimising. So it is written for V8's baseline
// compiler, where each property stored has a price, and a literal inside another literal is copied by the slow path.

/** @param {Zone} zone */
function zoneBuilder({ home: homeCells, jail: jailCells, half }) {
  const [{ x: x0, y: y0 }, , , , { x: x1, y: y1 }, , , , { x: x2, y: y2 }] = homeCells;
  const [{ x: x3, y: y3 }, , , { x: x4, y: y4 }] = jailCells;
  return () => {
    const h0 = { x: x0, y: y0 };
    const h1 = { x: x1, y: y0 };
    const h2 = { x: x2, y: y0 };
    const h3 = { x: x0, y: y1 };
    const h4 = { x: x1, y: y1 };
    const h5 = { x: x2, y: y1 };
    const h6 = { x: x0, y: y2 };
    const h7 = { x: x1, y: y2 };
    const h8 = { x: x2, y: y2 };
    const j0 = { x: x3, y: y3 };
    const j1 = { x: x4, y: y3 };
    const j2 = { x: x3, y: y4 };
    const j3 = { x: x4, y: y4 };
    const home = [h0, h1, h2, h3, h4, h5, h6, h7, h8];
    const jail = [j0, j1, j2, j3];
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
    (words) => [a(words), b(words)],
    (words) => [a(words), b(words), c(words)],
    (words) => [a(words), b(words), c(words), d(words)],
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
  const westZone = zoneBuilder(opening.zones.west);
  const eastZone = zoneBuilder(opening.zones.east);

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
