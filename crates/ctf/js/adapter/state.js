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
const AGENT_WORDS = 10;

const { apply } = Reflect;
const { slice } = Array.prototype;

/** @param {Zone} zone */
function zoneBuilder({ home, jail, half }) {
  const [{ x: x0, y: y0 }, , , , { x: x1, y: y1 }, , , , { x: x2, y: y2 }] = home;
  const [{ x: jx0, y: jy0 }, , , { x: jx1, y: jy1 }] = jail;
  return () => ({
    home: [
      { x: x0, y: y0 },
      { x: x1, y: y0 },
      { x: x2, y: y0 },
      { x: x0, y: y1 },
      { x: x1, y: y1 },
      { x: x2, y: y1 },
      { x: x0, y: y2 },
      { x: x1, y: y2 },
      { x: x2, y: y2 },
    ],
    jail: [
      { x: jx0, y: jy0 },
      { x: jx1, y: jy0 },
      { x: jx0, y: jy1 },
      { x: jx1, y: jy1 },
    ],
    half,
  });
}

/**
 * @param {Int32Array} words
 * @param {Member & {at: number}} member
 */
function agent(words, { id, team, name, at }) {
  const isPlaced = words[at] >= 0;
  return {
    id,
    team,
    name,
    x: isPlaced ? words[at] : null,
    y: isPlaced ? words[at + 1] : null,
    carrying: words[at + 2] === 1,
    jailed: words[at + 3] === 1,
    jailTicks: words[at + 4],
    respawnIn: words[at + 5],
    tags: words[at + 6],
    captures: words[at + 7],
    timesJailed: words[at + 8],
    flagPickups: words[at + 9],
  };
}

/**
 * @param {Int32Array} words
 * @param {(Member & {at: number})[]} members
 */
function agents(words, members) {
  const list = apply(slice, members, []);
  for (let index = 0; index < list.length; index++) list[index] = agent(words, members[index]);
  return list;
}

/** @param {{opening: Opening, ids: (string | number)[]}} setup */
module.exports = function createAdapter({ opening, ids }) {
  const { maxTicks, capturesToWin, width, height, grid, border, team, flags } = opening;
  const locate = (/** @type {Member} */ { id, team, name }) => ({
    id,
    team,
    name,
    at: AGENTS_AT + AGENT_WORDS * ids.indexOf(id),
  });
  const you = locate(opening.you);
  const teammates = opening.teammates.map(locate);
  const enemies = opening.enemies.map(locate);
  const westZone = zoneBuilder(opening.zones.west);
  const eastZone = zoneBuilder(opening.zones.east);

  /**
   * @param {Int32Array} words
   * @param {number} at
   * @param {Cell} home
   */
  const flag = (words, at, home) => ({
    x: words[at + 1],
    y: words[at + 2],
    carrier: words[at + 3] < 0 ? null : ids[words[at + 3]],
    home: { x: home.x, y: home.y },
  });

  return (/** @type {Int32Array} */ words) => ({
    tick: words[0],
    maxTicks,
    capturesToWin,
    width,
    height,
    grid: apply(slice, grid, []),
    border,
    you: agent(words, you),
    team,
    teammates: agents(words, teammates),
    enemies: agents(words, enemies),
    flags: { west: flag(words, WEST_AT, flags.west.home), east: flag(words, EAST_AT, flags.east.home) },
    zones: { west: westZone(), east: eastZone(), border },
    score: { west: words[WEST_AT], east: words[EAST_AT] },
  });
};
