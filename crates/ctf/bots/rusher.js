// A Tiltyard house sample, not a model's entry. It runs for the flag and back, and sidesteps defenders on the way.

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

/** @type {{ flag: number[], home: number[] } | undefined} */
let routes;

/** @param {State} state */
module.exports = function move(state) {
  const you = /** @type {PlacedAgent} */ (state.you);
  const forward = state.team === 'west' ? 1 : -1;
  const ownLine = state.grid.map((_, y) => ({ x: state.border - forward, y }));
  routes ??= {
    flag: stepsTo(state, [state.flags[state.team === 'west' ? 'east' : 'west'].home]),
    home: stepsTo(state, ownLine),
  };
  const steps = you.carrying ? routes.home : routes.flag;
  const defenders = /** @type {PlacedAgent[]} */ (state.enemies.filter((enemy) => !enemy.jailed && enemy.x !== null));
  // Now and then it chances a tag, or it would wait at the border for ever.
  const caution = Math.random() < 0.1 ? 0 : 4;

  let best = { name: 'stay', cost: Infinity };
  for (const [name, dx, dy] of MOVES) {
    const [x, y] = [you.x + dx, you.y + dy];
    if (state.grid[y]?.[x] !== '.') continue;
    const exposed = (x - state.border) * forward > 0;
    const inReach = exposed && defenders.some((enemy) => Math.abs(enemy.x - x) + Math.abs(enemy.y - y) <= 2);
    const cost = steps[y * state.width + x] + (inReach ? caution : 0) + Math.random();
    if (cost < best.cost) best = { name, cost };
  }
  return best.name;
};
