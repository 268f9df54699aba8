// A Tiltyard house sample, not a model's entry. It rests on three facts about the rules:
//
// 1. Tags come before pickups, so a keeper who is never farther from the stand than any enemy cannot lose the flag.
// 2. With no capture conceded, tags decide. So raiders keep a way out that nobody can cut, unless a tag can be spared.
// 3. An intruder is caught from behind. So the others let it in, and then shrink the ground that it can reach first.
//
// Under ctf-2 only the third holds. There the keeper waits where it may still tag, and the others raid for pickups.

/** @type {[Move, number, number][]} */
const MOVES = [
  ['stay', 0, 0],
  ['up', 0, -1],
  ['down', 0, 1],
  ['left', -1, 0],
  ['right', 1, 0],
];
const FAR = 20000;
const JAIL_TICKS = 40;
const RESCUE_TICKS = 3;
/** The size of all distance maps kept, in cells: every map on the usual field, and 40 MB on the largest. */
const CELLS_KEPT = 1e7;
/** An intruder's ground is counted up to this many cells, which is more than half of the usual field. */
const MOST_GROUND = 400;
/** Careful raiders take turns of this length at probing, and at waiting on the wings to let a wary enemy in. */
const PHASE_TICKS = 120;
/** Under ctf-2, a defender this near its stand along both axes cannot tag. */
const NO_TAG_REACH = 2;
/** An enemy that has not moved for this long is taken to stay where it is. */
const STILL_TICKS = 6;
/** What a raider's route pays for a cell on which it could be tagged now, in one tick, or in two. */
const RISKS = [40, 8, 2];

/** The field as numbered cells, with distances worked out on demand. */
class Field {
  /** @param {State} state */
  constructor({ width, height, grid, border, team, flags, zones, rules }) {
    this.width = width;
    this.size = width * height;
    /** Negative in our half, positive in theirs. */
    this.depth = new Int16Array(this.size).map((_, cell) => ((cell % width) - border) * (team === 'west' ? 1 : -1));
    /** The cells that each cell leads to, itself first. */
    this.exits = Array.from(this.depth, (_, cell) => {
      const open = MOVES.filter(([, dx, dy]) => grid[Math.floor(cell / width) + dy]?.[(cell % width) + dx] === '.');
      return open.map(([, dx, dy]) => cell + dy * width + dx);
    });
    this.queue = new Int32Array(this.size);
    this.arrival = new Int16Array(this.size);
    /** @type {Map<number, { walk: Int16Array, tag: Int16Array }>} */
    this.maps = new Map();
    /** @param {number} x */
    const column = (x) => grid.flatMap((row, y) => (row[x] === '.' ? [y * width + x] : []));
    this.stand = this.cell(flags[team].home);
    this.theirStand = this.cell(flags[team === 'west' ? 'east' : 'west'].home);
    const stands = [flags.west.home, flags.east.home];
    /** @type {(cell: number, stand: Cell) => number} */
    const reach = (cell, { x, y }) => Math.max(Math.abs((cell % width) - x), Math.abs(Math.floor(cell / width) - y));
    this.mayTag = Array.from(this.depth, (_, cell) => !rules || stands.every((at) => reach(cell, at) > NO_TAG_REACH));
    /** The cells just outside our own square. */
    this.posts = this.exits.flatMap((_, cell) =>
      reach(cell, flags[team].home) === NO_TAG_REACH + 1 && this.depth[cell] < 0 ? [cell] : [],
    );
    this.toJail = this.flood(zones[team].jail.map((cell) => this.cell(cell)));
    this.homeLine = column(team === 'west' ? border - 1 : border + 1);
    this.toOurHalf = this.flood(this.homeLine);
    const gates = column(border);
    this.toWings = [gates[0], gates[gates.length - 1]].map((cell) => this.flood([cell]));
  }

  /** @param {Cell} cell */
  cell({ x, y }) {
    return y * this.width + x;
  }

  /** @param {number[]} sources */
  flood(sources) {
    const { exits, queue } = this;
    const steps = new Int16Array(this.size).fill(FAR);
    let tail = 0;
    for (const cell of sources) {
      steps[cell] = 0;
      queue[tail++] = cell;
    }
    for (let head = 0; head < tail; head++) {
      for (const next of exits[queue[head]]) {
        if (steps[next] !== FAR) continue;
        steps[next] = steps[queue[head]] + 1;
        queue[tail++] = next;
      }
    }
    return steps;
  }

  /** The steps from `cell` to stand on each cell, and to have it in tagging range. @param {number} cell */
  from(cell) {
    const known = this.maps.get(cell);
    if (known) return known;
    if (this.maps.size * this.size > CELLS_KEPT) this.maps.clear();
    const { depth, exits } = this;
    const maps = { walk: this.flood([cell]), tag: new Int16Array(this.size).fill(FAR) };
    for (let target = 0; target < this.size; target++) {
      for (const post of exits[target]) {
        if (!this.mayTag[post]) continue;
        if (depth[post] * depth[target] > 0 && maps.walk[post] < maps.tag[target]) maps.tag[target] = maps.walk[post];
      }
    }
    this.maps.set(cell, maps);
    return maps;
  }

  /**
   * The least cost of a route from each cell to any of `goals`, with `RISKS` for their half.
   * @param {number[]} goals
   * @param {Int16Array} danger
   */
  route(goals, danger) {
    const costs = new Int16Array(this.size).fill(FAR);
    const waiting = [[...goals]];
    for (let cost = 0; cost < Math.min(waiting.length, FAR); cost++) {
      for (const cell of waiting[cost] ?? []) {
        if (costs[cell] !== FAR) continue;
        costs[cell] = cost;
        for (const next of this.exits[cell]) {
          if (costs[next] !== FAR) continue;
          const total = cost + 1 + (this.depth[next] > 0 ? (RISKS[danger[next]] ?? 0) : 0);
          waiting[total] ??= [];
          waiting[total].push(next);
        }
      }
    }
    return costs;
  }

  /** The first tick at which any of `pieces` could tag on each cell. @param {Piece[]} pieces */
  cover(pieces) {
    const soonest = new Int16Array(this.size).fill(FAR);
    for (const { cell, delay } of pieces) {
      const { tag } = this.from(cell);
      for (let at = 0; at < this.size; at++) if (tag[at] + delay < soonest[at]) soonest[at] = tag[at] + delay;
    }
    return soonest;
  }

  /**
   * The ground of a runner who is on `start` at `tick`: how many cells of that half it reaches before a cover does,
   * and how many cells of the border.
   * @param {number} start
   * @param {number} tick
   * @param {Int16Array} cover
   * @param {Int16Array} [laterCover] One more, whose ticks count from `tick`.
   */
  ground(start, tick, cover, laterCover) {
    const { arrival, depth, exits, queue } = this;
    arrival.fill(-1);
    arrival[start] = 0;
    queue[0] = start;
    let cells = 1;
    let waysOut = 0;
    for (let head = 0; head < cells && cells < MOST_GROUND; head++) {
      const cell = queue[head];
      if (depth[cell] === 0) {
        waysOut++;
        continue;
      }
      const steps = arrival[cell] + 1;
      for (const next of exits[cell]) {
        if (arrival[next] >= 0 || cover[next] <= tick + steps || (laterCover && laterCover[next] <= steps)) continue;
        arrival[next] = steps;
        queue[cells++] = next;
      }
    }
    return { cells, waysOut };
  }
}

/**
 * An agent that can act from `cell` after `delay` ticks, at the soonest.
 * @typedef {{ id: string, cell: number, delay: number, carrying: boolean }} Piece
 */

/** @param {Agent} agent @returns {agent is PlacedAgent} */
const isActive = (agent) => !agent.jailed && agent.respawnIn === 0;

/** @template T @param {T[]} items @param {(item: T) => number} cost */
function cheapest(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

/** One decision. Teammates cannot talk, so each works out the same roles from the same state. */
class Turn {
  /** @param {State} state @param {Field} field */
  constructor(state, field) {
    this.state = state;
    this.field = field;
    /** @param {PlacedAgent} agent @returns {Piece} */
    const piece = (agent) => ({ id: String(agent.id), cell: field.cell(agent), delay: 0, carrying: agent.carrying });
    this.me = piece(/** @type {PlacedAgent} */ (state.you));
    this.mates = state.teammates.filter(isActive).map(piece);
    this.team = [this.me, ...this.mates].sort((a, b) => (a.id < b.id ? -1 : 1));
    const active = state.enemies.filter(isActive).map(piece);
    const rescue = Math.min(FAR, ...active.map(({ cell }) => field.toJail[cell] - 1)) + RESCUE_TICKS;
    const absent = state.enemies.filter((agent) => !isActive(agent));
    this.enemies = active.concat(
      absent.map(({ id, jailed, jailTicks, respawnIn }) => {
        const delay = jailed ? Math.min(JAIL_TICKS - jailTicks, rescue) : respawnIn;
        return { id: String(id), cell: field.theirStand, delay, carrying: false };
      }),
    );
    this.intruders = active.filter(({ cell }) => field.depth[cell] < 0);
    this.danger = field.cover(this.enemies);
    this.toStand = field.from(field.stand).walk;
    this.toFlag = field.from(field.theirStand).walk;
    this.keeper = cheapest(this.team, ({ cell }) => this.toStand[cell]);
    this.isKeeper = this.keeper === this.me;
  }

  decide() {
    const { field, me } = this;
    const bold = !this.isKeeper && this.canSpareATag();
    let options = field.exits[me.cell];
    if (this.isKeeper) options = this.keeping(options);
    options = preferring(options, (cell) => field.depth[cell] <= 0 || this.danger[cell] > 1);
    if (!bold || me.carrying) options = preferring(options, (cell) => this.hasWayOut(cell));

    const prey = me.carrying ? undefined : this.prey();
    if (prey && field.depth[me.cell] <= 0) return this.hunt(prey, options);
    if (prey || me.carrying) return this.run(field.toOurHalf, options);
    if (this.state.teammates.length === 0) return this.run(this.toFlag, options);
    if (this.isKeeper) return cheapest(options, (cell) => this.toStand[cell]);
    const probing = bold || Math.floor(this.state.tick / PHASE_TICKS) % 2 === 0;
    const wing = this.team.filter((piece) => piece !== this.keeper).indexOf(me) % 2;
    return this.run(probing ? this.toFlag : field.toWings[wing], options);
  }

  /** The steps after which we still reach the stand in time, whatever the enemy does. @param {number[]} options */
  keeping(options) {
    const { toStand } = this;
    const threat = Math.min(...this.enemies.map(({ cell, delay }) => toStand[cell] + delay));
    if (this.enemies.some((enemy) => enemy.carrying)) return options;
    const inTime = options.filter((cell) => toStand[cell] <= threat);
    return inTime.length > 0 ? inTime : [cheapest(options, (cell) => toStand[cell])];
  }

  /** Whether a raid can cost us nothing that we have, or is a good bet against a draw. */
  canSpareATag() {
    const { score, team, you, teammates, enemies, tick, maxTicks } = this.state;
    const captures = score[team] - score[team === 'west' ? 'east' : 'west'];
    /** @param {Agent[]} agents */
    const tags = (agents) => agents.reduce((sum, agent) => sum + agent.tags, 0);
    const lead = tags([you, ...teammates]) - tags(enemies);
    if (captures !== 0 || lead < 0 || lead > teammates.length) return true;
    const unguarded = this.danger[this.field.theirStand] > this.toFlag[this.me.cell];
    return lead === 0 && unguarded && tick > maxTicks / 3 && tick < maxTicks - 8 * this.field.width;
  }

  /** @param {number} cell */
  hasWayOut(cell) {
    return this.field.depth[cell] <= 0 || this.field.ground(cell, 1, this.danger).waysOut > 0;
  }

  /** The intruder with least ground, among those within reach or else those that can hardly get out any more. */
  prey() {
    const { field, intruders, me } = this;
    if (intruders.length === 0) return undefined;
    const cover = field.cover(this.team);
    const trapped = intruders.filter(({ cell, carrying }) => carrying || field.ground(cell, 2, cover).waysOut === 0);
    const near = intruders.filter(({ cell }) => field.from(me.cell).tag[cell] <= 2);
    const candidates = near.length > 0 ? near : trapped;
    return cheapest(candidates, ({ cell, carrying }) => (carrying ? -1 : field.ground(cell, 0, cover).cells));
  }

  /**
   * The step that leaves `prey` least ground, on average over its own steps.
   * @param {Piece} prey
   * @param {number[]} options
   */
  hunt(prey, options) {
    const { field } = this;
    const mates = field.cover(this.mates);
    const mine = field.from(this.me.cell).tag;
    /** Most bots stay out of reach if they can. @param {number} cell */
    const likelihood = (cell) => (Math.min(mine[cell], mates[cell]) <= 1 ? 0.15 : 1);
    return cheapest(options, (cell) => {
      const { tag, walk } = field.from(cell);
      let cost = 0;
      let total = 0;
      for (const flight of field.exits[prey.cell]) {
        total += likelihood(flight);
        if (tag[flight] === 0) continue;
        const { cells, waysOut } = field.ground(flight, 1, mates, tag);
        cost += likelihood(flight) * (30 + cells + 40 * Math.min(waysOut, 3) + 3 * walk[flight]);
      }
      // Chance breaks the loops that two predictable players fall into.
      return cost / total + 4 * Math.random();
    });
  }

  /**
   * A step towards `goal` that keeps clear of defenders, and apart from teammates whom one defender could also stop.
   * @param {Int16Array} goal
   * @param {number[]} options
   */
  run(goal, options) {
    const { field, danger } = this;
    return cheapest(options, (cell) => {
      const { walk } = field.from(cell);
      const crowding = this.mates.reduce((sum, mate) => sum + Math.max(0, 8 - walk[mate.cell]), 0);
      const exposure = field.depth[cell] > 0 ? 6 / Math.max(danger[cell], 1) : 0;
      return goal[cell] + exposure + (this.me.carrying ? 0 : crowding / 2) + Math.random();
    });
  }
}

/** The same, under ctf-2. */
class RaidingTurn extends Turn {
  decide() {
    const { field, me, state } = this;
    const options = this.safe(field.exits[me.cell]);
    if (me.carrying) return this.raid(field.homeLine, field.toOurHalf);
    const carrier = this.intruders.find(({ carrying }) => carrying);
    const isHome = field.depth[me.cell] <= 0;
    if (carrier && isHome) return this.hunt(carrier, options);
    const isCalm = state.tick - memory.lastThreat > PHASE_TICKS / 2;
    if (!isCalm && this.keepers().includes(me))
      return isHome ? this.keep(options) : this.raid(field.homeLine, field.toOurHalf);
    const prey = isHome ? this.prey() : undefined;
    return prey ? this.hunt(prey, options) : this.raid([field.theirStand], this.toFlag);
  }

  /** @param {number[]} options */
  safe(options) {
    return preferring(options, (cell) => this.field.depth[cell] <= 0 || this.danger[cell] > 1);
  }

  /** More of the team stays at home while it is ahead. */
  keepers() {
    const { score, team, you, teammates, enemies } = this.state;
    /** @param {Agent[]} agents */
    const pickups = (agents) => agents.reduce((sum, agent) => sum + agent.flagPickups, 0);
    const lead =
      score[team] - score[team === 'west' ? 'east' : 'west'] || pickups([you, ...teammates]) - pickups(enemies);
    const size = teammates.length + 1;
    const count = lead > 0 ? size : lead === 0 ? Math.ceil(size / 2) : Math.floor(size / 2);
    return [...this.team].sort((a, b) => this.toStand[a.cell] - this.toStand[b.cell]).slice(0, count);
  }

  /** Each keeper faces one enemy, from the post that it would pass. @param {number[]} options */
  keep(options) {
    const { field, me, toStand } = this;
    let free = this.keepers();
    const threats = [...this.enemies].sort((a, b) => toStand[a.cell] + a.delay - toStand[b.cell] - b.delay);
    let mark = threats[0];
    for (const threat of threats) {
      const keeper = cheapest(free, ({ cell }) => field.from(cell).walk[threat.cell]);
      free = free.filter((other) => other !== keeper);
      if (keeper !== me) continue;
      mark = threat;
      break;
    }
    const theirs = field.from(mark.cell).walk;
    /** How many ticks we would be late at the worst way in. @param {number} cell */
    const lateness = (cell) => {
      const { tag } = field.from(cell);
      return Math.max(
        ...field.posts.map((post) => (theirs[post] < FAR ? tag[post] + 1 - theirs[post] - mark.delay : -FAR)),
      );
    };
    const best = Math.max(0, Math.min(...options.map(lateness)));
    const inTime = options.filter((cell) => lateness(cell) <= best && field.depth[cell] < 0);
    if (inTime.length === 0) return cheapest(options, (cell) => toStand[cell]);
    return field.depth[mark.cell] < 0
      ? this.hunt(mark, inTime)
      : cheapest(inTime, (cell) => Math.abs(toStand[cell] - 6));
  }

  /**
   * A step along the safest route to any of `goals`. A raider that gets no nearer takes a risk.
   * @param {number[]} goals
   * @param {Int16Array} steps From each cell to them.
   */
  raid(goals, steps) {
    const { field, me, state } = this;
    const danger = field.cover(this.enemies.filter(({ id }) => !memory.isStill(id, state.tick)));
    for (const { id, cell } of this.enemies) {
      if (!memory.isStill(id, state.tick) || !field.mayTag[cell] || field.depth[cell] <= 0) continue;
      for (const near of field.exits[cell]) danger[near] = 0;
    }
    const route = field.route(goals, danger);
    const isStuck = memory.isStuck(steps, me.cell, state.tick);
    const options = preferring(
      field.exits[me.cell],
      (cell) => field.depth[cell] <= 0 || danger[cell] > (isStuck ? 0 : 1),
    );
    return cheapest(options, (cell) => {
      const { walk } = field.from(cell);
      const crowding = this.mates.reduce((sum, mate) => sum + Math.max(0, 6 - walk[mate.cell]), 0);
      return route[cell] + (steps[cell] > 4 && !me.carrying ? crowding / 2 : 0) + 2 * Math.random();
    });
  }
}

/** What one agent remembers from tick to tick. */
class Memory {
  lastThreat = 0;
  /** Where each enemy stands, and since when. @type {Map<string, [number, number]>} */
  stops = new Map();
  /** The goal of the last raid, and the fewest steps that it has been away. @type {Int16Array | undefined} */
  goal;
  nearest = FAR;
  nearestAt = 0;

  /** @param {Turn} turn */
  note({ state, field, enemies }) {
    for (const { id, cell, delay } of enemies) {
      if (delay > 0 || this.stops.get(id)?.[0] !== cell) this.stops.set(id, [cell, state.tick]);
      if (field.depth[cell] <= 0) this.lastThreat = state.tick;
    }
  }

  /** @type {(id: string, tick: number) => boolean} */
  isStill(id, tick) {
    return tick - (this.stops.get(id)?.[1] ?? tick) >= STILL_TICKS;
  }

  /** @type {(steps: Int16Array, cell: number, tick: number) => boolean} */
  isStuck(steps, cell, tick) {
    const isAfresh = steps !== this.goal || steps[cell] > this.nearest + 12;
    if (isAfresh || steps[cell] < this.nearest) [this.goal, this.nearest, this.nearestAt] = [steps, steps[cell], tick];
    return tick - this.nearestAt > PHASE_TICKS / 2;
  }
}

const memory = new Memory();

/**
 * The options that pass `test`, or all of them if none does.
 * @param {number[]} options
 * @param {(cell: number) => boolean} test
 */
function preferring(options, test) {
  const passing = options.filter(test);
  return passing.length > 0 ? passing : options;
}

/** @type {Field | undefined} */
let known;

/** @param {State} state */
module.exports = function move(state) {
  if (!isActive(state.you)) return 'stay';
  known ??= new Field(state);
  const turn = state.rules ? new RaidingTurn(state, known) : new Turn(state, known);
  if (state.rules) memory.note(turn);
  const step = turn.decide() - known.cell(state.you);
  return MOVES.find(([, dx, dy]) => dy * state.width + dx === step)?.[0];
};
