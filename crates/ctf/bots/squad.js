// A Tiltyard house sample, not a model's entry. Teammates cannot talk, so each works out the same roles from the same
// state: enough defenders to mark the intruders, a rescuer if anyone is jailed, and raiders.

/** @type {[Move, number, number][]} */
const MOVES = [
  ['stay', 0, 0],
  ['up', 0, -1],
  ['down', 0, 1],
  ['left', -1, 0],
  ['right', 1, 0],
];
const FAR = 30000;
/** How many distance maps to keep: all of them on the usual field, and 40 MB on the largest. */
const MAPS_KEPT = 512;

/** The field as numbered cells, with distances worked out on demand. */
class Board {
  /** @param {State} state */
  constructor(state) {
    const { width, height, grid, border } = state;
    const enemy = state.team === 'west' ? 'east' : 'west';
    this.width = width;
    this.border = border;
    this.forward = state.team === 'west' ? 1 : -1;
    /** Where each of MOVES leads from each cell. */
    this.next = new Int32Array(width * height * 5).map((_, slot) => {
      const cell = Math.floor(slot / 5);
      const [, dx, dy] = MOVES[slot % 5];
      return grid[Math.floor(cell / width) + dy]?.[(cell % width) + dx] === '.' ? cell + dy * width + dx : cell;
    });
    this.queue = new Int32Array(width * height);
    /** @type {Map<number, Int16Array>} */
    this.maps = new Map();
    /** @param {number} x */
    const column = (x) => grid.flatMap((row, y) => (row[x] === '.' ? [y * width + x] : []));
    this.toOwnStand = this.from(this.cell(state.flags[state.team].home));
    this.toEnemyStand = this.from(this.cell(state.flags[enemy].home));
    this.toEnemyJail = this.flood(state.zones[enemy].jail.map((cell) => this.cell(cell)));
    this.toOwnHalf = this.flood(column(border - this.forward));
    this.toBorder = this.flood(column(border));
  }

  /** @param {Cell} cell */
  cell({ x, y }) {
    return y * this.width + x;
  }

  /** Negative in our half, positive in theirs. @param {number} cell */
  advance(cell) {
    return ((cell % this.width) - this.border) * this.forward;
  }

  /** @param {number[]} sources */
  flood(sources) {
    const { next, queue } = this;
    const steps = new Int16Array(queue.length).fill(FAR);
    queue.set(sources);
    for (const cell of sources) steps[cell] = 0;
    for (let head = 0, tail = sources.length; head < tail; head++) {
      const cell = queue[head];
      for (let slot = cell * 5 + 1; slot < cell * 5 + 5; slot++) {
        if (steps[next[slot]] !== FAR) continue;
        steps[next[slot]] = steps[cell] + 1;
        queue[tail++] = next[slot];
      }
    }
    return steps;
  }

  /** @param {number} cell */
  from(cell) {
    if (this.maps.size >= MAPS_KEPT) this.maps.clear();
    const steps = this.maps.get(cell) ?? this.flood([cell]);
    this.maps.set(cell, steps);
    return steps;
  }
}

/** @typedef {{ id: AgentId, cell: number, carrying: boolean }} Piece */
/** @typedef {{ goal: Int16Array, mark?: Piece }} Job */

/**
 * Where to meet `mark`: the first cell of ours on its shortest route that we reach in time.
 * @param {Board} board
 * @param {Piece} defender
 * @param {Piece} mark
 */
function interception(board, defender, mark) {
  const route = mark.carrying ? board.toBorder : board.toOwnStand;
  const ours = board.from(defender.cell);
  let cell = mark.cell;
  for (let step = 1; route[cell] > 0; step++) {
    let slot = cell * 5;
    while (route[board.next[slot]] >= route[cell]) slot++;
    cell = board.next[slot];
    if (board.advance(cell) < 0 && ours[cell] <= step) return cell;
  }
  return mark.carrying ? mark.cell : cell;
}

/**
 * Hands out the jobs, and returns ours.
 * @param {State} state
 * @param {Board} board
 * @param {Piece[]} team
 * @param {Piece[]} enemies
 * @returns {Job}
 */
function jobFor(state, board, team, enemies) {
  if (state.you.carrying) return { goal: board.toOwnHalf };
  const free = team.filter((piece) => !piece.carrying);
  /** Takes the free agent nearest to something, and says whether it is us. @param {Int16Array} steps */
  const isOurs = (steps) => {
    free.sort((a, b) => steps[a.cell] - steps[b.cell] || (String(a.id) < String(b.id) ? -1 : 1));
    return free.shift()?.id === state.you.id;
  };
  const me = /** @type {Piece} */ (team.find((piece) => piece.id === state.you.id));

  const threats = enemies.filter((enemy) => board.advance(enemy.cell) < 0);
  threats.sort((a, b) => +b.carrying - +a.carrying || board.toOwnStand[a.cell] - board.toOwnStand[b.cell]);
  for (const mark of threats) {
    if (isOurs(mark.carrying ? board.from(mark.cell) : board.toOwnStand)) {
      return { goal: board.from(interception(board, me, mark)), mark };
    }
  }
  const nearest = enemies.toSorted((a, b) => board.toOwnStand[a.cell] - board.toOwnStand[b.cell])[0];
  const ahead = state.score[state.team] > state.score[state.team === 'west' ? 'east' : 'west'];
  const keepWatch = threats.length === 0 && nearest && (free.length > 1 || ahead);
  if (keepWatch && isOurs(board.toOwnStand)) return { goal: board.from(interception(board, me, nearest)) };

  const worthFreeing = state.teammates.some((mate) => mate.jailed && 40 - mate.jailTicks > board.toEnemyJail[me.cell]);
  return { goal: worthFreeing && isOurs(board.toEnemyJail) ? board.toEnemyJail : board.toEnemyStand };
}

/**
 * The cost of standing on `cell`, for what the enemy and our own raiders could do next.
 * @param {Board} board
 * @param {number} cell
 * @param {Piece[]} enemies
 * @param {Piece[]} mates
 */
function exposure(board, cell, enemies, mates) {
  if (board.advance(cell) < -2) return 0;
  const steps = board.from(cell);
  let cost = 0;
  for (const enemy of enemies) {
    if (board.advance(enemy.cell) < 0) continue;
    const gap = steps[enemy.cell];
    cost += board.advance(cell) > 0 && gap <= 2 ? 60 - 10 * gap : 4 / Math.max(gap, 2);
  }
  // Raiders who keep apart cannot be stopped by one defender.
  for (const mate of mates) cost += Math.max(0, 7 - steps[mate.cell]) * 0.6;
  return cost;
}

/** @type {Board | undefined} */
let known;

/** @param {State} state */
module.exports = function move(state) {
  known ??= new Board(state);
  const board = known;
  /** @param {Agent[]} agents */
  const pieces = (agents) =>
    /** @type {PlacedAgent[]} */ (agents.filter((agent) => !agent.jailed && agent.respawnIn === 0)).map((agent) => {
      return { id: agent.id, cell: board.cell(agent), carrying: agent.carrying };
    });
  const [me, ...mates] = pieces([state.you, ...state.teammates]);
  const enemies = pieces(state.enemies);
  const { goal, mark } = jobFor(state, board, [me, ...mates], enemies);
  const defending = goal !== board.toOwnHalf && goal !== board.toEnemyStand && goal !== board.toEnemyJail;
  const raiders = me.carrying ? [] : mates.filter((mate) => board.advance(mate.cell) >= -2);

  let best = { name: 'stay', cost: Infinity };
  MOVES.forEach(([name], index) => {
    const cell = board.next[me.cell * 5 + index];
    let cost = goal[cell];
    if (mark) cost += board.from(mark.cell)[cell] / 100;
    if (defending && board.advance(cell) >= 0 && board.advance(me.cell) < 0) cost += FAR;
    if (!defending || board.advance(cell) > 0) cost += exposure(board, cell, enemies, raiders) + Math.random() * 1.2;
    if (cost < best.cost) best = { name, cost };
  });
  return best.name;
};
