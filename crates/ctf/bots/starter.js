// A Capture the Flag bot. It fetches the flag and runs home, and takes no notice of defenders: start there.
// `tiltyard bot prompt` prints the rules and the shape of `state`.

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

/** @param {State} state */
module.exports = function move(state) {
  // Only an active agent is asked to move, so it always has a cell.
  const you = /** @type {PlacedAgent} */ (state.you);
  const enemy = state.team === 'west' ? 'east' : 'west';
  const steps = stepsTo(state, [you.carrying ? state.flags[state.team].home : state.flags[enemy].home]);
  const here = steps[you.y * state.width + you.x];
  for (const [name, dx, dy] of MOVES) {
    const open = state.grid[you.y + dy]?.[you.x + dx] === '.';
    if (open && steps[(you.y + dy) * state.width + you.x + dx] < here) return name;
  }
  return 'stay';
};
