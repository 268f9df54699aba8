// Stands just outside the square from which nobody can tag, one on each side.

const STEPS = { stay: [0, 0], up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const known = new Map();
const isOpen = (s, x, y) => s.grid[y]?.[x] === '.';

function distances(s, goal) {
  const key = goal.y * s.width + goal.x;
  if (!known.has(key)) {
    const steps = new Map([[key, 0]]);
    for (const [cell, count] of steps) {
      for (const [dx, dy] of Object.values(STEPS)) {
        const [x, y] = [(cell % s.width) + dx, Math.floor(cell / s.width) + dy];
        if (isOpen(s, x, y) && !steps.has(y * s.width + x)) steps.set(y * s.width + x, count + 1);
      }
    }
    known.set(key, steps);
  }
  return ({ x, y }) => (isOpen(s, x, y) ? known.get(key).get(y * s.width + x) : 1e6);
}

const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
const after = (s, move) => ({ x: s.you.x + STEPS[move][0], y: s.you.y + STEPS[move][1] });
const towards = (s, goal) => least(Object.keys(STEPS), (move) => distances(s, goal)(after(s, move)));
const place = (s) => s.teammates.filter(({ id }) => String(id) < String(s.you.id)).length;
const forward = (s) => (s.team === 'west' ? 1 : -1);
const reach = (s, { x, y }) => Math.max(Math.abs(x - s.flags[s.team].home.x), Math.abs(y - s.flags[s.team].home.y));
const intruders = (s) => s.enemies.filter((e) => !e.jailed && e.x !== null && (e.x - s.border) * forward(s) < 0);

/** The open cell nearest to an offset from the stand, among those that are `far` from it. */
function post(s, [dx, dy], far) {
  const { x, y } = s.flags[s.team].home;
  return least(ring(s, far), (cell) => Math.abs(cell.x - x - dx * forward(s)) + Math.abs(cell.y - y - dy));
}

function ring(s, far) {
  if (!known.has(-far)) {
    const cells = s.grid.flatMap((row, y) => [...row].map((_, x) => ({ x, y })));
    known.set(-far, cells.filter((cell) => isOpen(s, cell.x, cell.y) && reach(s, cell) === far));
  }
  return known.get(-far);
}

module.exports = (s) => towards(s, post(s, [[3, 0], [0, -3], [0, 3], [-3, 0]][place(s)], 3));
