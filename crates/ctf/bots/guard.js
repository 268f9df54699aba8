// A Tiltyard house sample, not a model's entry. It never leaves its half, and waits between the flag and an enemy.

/** @type {[Move, number, number][]} */
const MOVES = [
  ['up', 0, -1],
  ['down', 0, 1],
  ['left', -1, 0],
  ['right', 1, 0],
];

/**
 * The steps from each cell to the nearest of `goals`, indexed by `y * width + x`.
 * @param {State} state
 * @param {Cell[]} goals
 */
function stepsTo({ grid, width, height }, goals) {
  const steps = new Array(width * height).fill(Infinity);
  const queue = goals.filter(({ x, y }) => grid[y][x] === '.');
  for (const { x, y } of queue) steps[y * width + x] = 0;
  for (const { x, y } of queue) {
    for (const [, dx, dy] of MOVES) {
      const next = (y + dy) * width + x + dx;
      if (grid[y + dy]?.[x + dx] !== '.' || steps[next] !== Infinity) continue;
      steps[next] = steps[y * width + x] + 1;
      queue.push({ x: x + dx, y: y + dy });
    }
  }
  return steps;
}

/** @type {number[] | undefined} */
let toStand;

/** @param {State} state */
module.exports = function move(state) {
  const you = /** @type {PlacedAgent} */ (state.you);
  const stand = state.flags[state.team].home;
  toStand ??= stepsTo(state, [stand]);
  const route = toStand;
  /** @type {(steps: number[], cell: Cell) => number} */
  const at = (steps, { x, y }) => (state.grid[y]?.[x] === '.' ? steps[y * state.width + x] : Infinity);
  /** @param {Cell} cell */
  const isHome = ({ x }) => (state.team === 'west' ? x < state.border : x > state.border);

  // The carrier first, then whoever is nearest to the flag. Each guard takes its own enemy.
  const threats = /** @type {PlacedAgent[]} */ (state.enemies.filter((enemy) => !enemy.jailed && enemy.x !== null));
  threats.sort((a, b) => Number(b.carrying) - Number(a.carrying) || at(route, a) - at(route, b));
  const turn = state.teammates.filter((mate) => String(mate.id) < String(you.id)).length;
  const mark = threats[turn % threats.length];

  // Go for the enemy only while well ahead of it in the race to the flag.
  const press = mark && (mark.carrying || at(route, you) + 2 < at(route, mark));
  const steps = press ? stepsTo(state, [mark]) : route;
  const closer = MOVES.find(([, dx, dy]) => {
    const next = { x: you.x + dx, y: you.y + dy };
    return isHome(next) && at(steps, next) < at(steps, you);
  });
  return closer?.[0] ?? 'stay';
};
