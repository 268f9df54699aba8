// Tiltyard's Capture the Flag engine, with the headless API of Aizanoi Arcade's bot contract. MIT licence.
// It sets `module.exports` where there is one, and the global `FlagEngine` otherwise.
((/** @type {() => Engine} */ build) => {
  if (typeof module === 'object' && module?.exports) module.exports = build();
  else globalThis.FlagEngine = build();
})(() => {
  const JAIL_STEPS = 40;
  const RETURN_STEPS = 3;
  /** In ctf-2, a defender this near its stand along both axes cannot tag. */
  const NO_TAG_REACH = 2;
  const WALL_SHARE = 0.12;
  const BORDER_CHANCE = 0.12;
  /** @type {Team[]} */
  const TEAMS = ['west', 'east'];
  const DIRS = Object.freeze({
    up: Object.freeze([0, -1]),
    down: Object.freeze([0, 1]),
    left: Object.freeze([-1, 0]),
    right: Object.freeze([1, 0]),
    stay: Object.freeze([0, 0]),
  });

  /** @type {(team: Team) => Team} */
  const other = (team) => (team === 'west' ? 'east' : 'west');
  /** @type {(a: Cell, b: Cell) => number} */
  const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  /** @type {(cell: Cell) => Cell} */
  const copyCell = ({ x, y }) => ({ x, y });
  /** @type {<T>(value: (team: Team) => T) => ByTeam<T>} */
  const byTeam = (value) => ({ west: value('west'), east: value('east') });
  /** @type {(counts: ByTeam<number>) => Team | null} */
  const leader = (counts) => TEAMS.find((team) => counts[team] > counts[other(team)]) ?? null;

  /** Mulberry32. @type {Engine['rng']} */
  function rng(seed) {
    let state = Number(seed) >>> 0;
    return () => {
      state = (state + 0x6d2b79f5) | 0;
      let mixed = Math.imul(state ^ (state >>> 15), state | 1);
      mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
      return ((mixed ^ (mixed >>> 14)) >>> 0) / 4294967296;
    };
  }

  /**
   * Where everything but the walls is. East's cells mirror West's.
   * @param {number} width
   * @param {number} height
   */
  function layOut(width, height) {
    for (const [name, length] of Object.entries({ width, height })) {
      if (!Number.isInteger(length) || length < 9 || length > 201 || length % 2 === 0) {
        throw new RangeError(`${name} must be an odd number from 9 to 201, not ${length}`);
      }
    }
    const border = width >> 1;
    const stand = { x: Math.min(3, border - 2), y: height >> 1 };
    const home = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => ({ x: stand.x + dx, y: stand.y + dy })));
    const jail = [1, 2].flatMap((y) => [1, 2].map((x) => ({ x, y })));
    // The four nearest cells are always in the home, and the sort is stable, so ties stay in row order.
    const starts = home.filter(({ x }) => x < width / 3).sort((a, b) => distance(a, stand) - distance(b, stand));
    const sides = byTeam((team) => {
      /** @type {(cell: Cell) => Cell} */
      const place = ({ x, y }) => (team === 'west' ? { x, y } : { x: width - 1 - x, y: height - 1 - y });
      return { stand: place(stand), home: home.map(place), jail: jail.map(place), starts: starts.map(place) };
    });
    return { border, sides };
  }

  /**
   * Whether the open cells beside `added` still reach each other, which holds exactly when the field is still
   * connected. Walls never touch the edge, so `added` has all four neighbours.
   * @param {Uint8Array} walls
   * @param {number} width
   * @param {number[]} added
   */
  function joinsUpAround(walls, width, added) {
    /** @param {number} cell */
    const openBeside = (cell) =>
      [cell - width, cell + width, cell % width > 0 ? cell - 1 : -1, (cell + 1) % width > 0 ? cell + 1 : -1].filter(
        (next) => walls[next] === 0,
      );
    const sought = new Set(added.flatMap(openBeside));
    // A Set visits what is added while it is iterated, so it serves as the queue too.
    const reached = new Set([...sought].slice(0, 1));
    for (const cell of reached) {
      sought.delete(cell);
      if (sought.size === 0) break;
      for (const next of openBeside(cell)) reached.add(next);
    }
    return sought.size === 0;
  }

  /** @type {Engine['generateField']} */
  function generateField(seed, width = 33, height = 21) {
    const { border, sides } = layOut(width, height);
    const area = width * height;
    const walls = new Uint8Array(area);
    const reserved = new Set(TEAMS.flatMap((t) => [...sides[t].home, ...sides[t].jail]).map((c) => c.y * width + c.x));
    const quota = Math.floor(area * WALL_SHARE);
    const draw = rng(seed);

    const drawRun = () => {
      let x = 1 + Math.floor(draw() * (width - 2));
      let y = 1 + Math.floor(draw() * (height - 2));
      const [dx, dy] = draw() < 0.5 ? DIRS.right : DIRS.down;
      const run = [];
      for (let left = 1 + Math.floor(draw() * 3); left > 0; left--, x += dx, y += dy) {
        if (x === width - 1 || y === height - 1 || y === height >> 1 || reserved.has(y * width + x)) break;
        if (x === border && draw() > BORDER_CHANCE) break;
        run.push(y * width + x);
      }
      return run;
    };
    /** @type {(run: number[], value: number) => void} */
    const setWithMirror = (run, value) => {
      for (const cell of run) walls[cell] = walls[area - 1 - cell] = value;
    };

    for (let attempt = 0, count = 0; attempt < 12 * area && count < quota - 1; attempt++) {
      const run = drawRun().filter((cell) => walls[cell] === 0);
      if (count + 2 * run.length > quota) continue;
      setWithMirror(run, 1);
      if (joinsUpAround(walls, width, run)) count += 2 * run.length;
      else setWithMirror(run, 0);
    }
    const marks = Array.from(walls, (wall) => (wall ? '#' : '.'));
    return Array.from({ length: height }, (_, y) => marks.slice(y * width, (y + 1) * width).join(''));
  }

  /**
   * The seats, checked and in id order.
   * @param {SeatSpec[]} seats
   */
  function sortSeats(seats) {
    if (!Array.isArray(seats)) throw new TypeError('seats must be an array');
    const taken = new Set();
    for (const { id, team } of seats) {
      if (!(typeof id === 'string' && id !== '') && !Number.isSafeInteger(id)) {
        throw new TypeError('an id is a string that is not empty, or a safe integer');
      }
      if (taken.has(String(id))) throw new RangeError(`two ids collide as ${id}: ids must differ as strings`);
      if (!TEAMS.includes(team)) throw new RangeError(`the team of ${id} must be west or east`);
      taken.add(String(id));
    }
    for (const team of TEAMS) {
      const size = seats.filter((seat) => seat.team === team).length;
      if (size < 1 || size > 4) throw new RangeError(`${team} has ${size} seats, but a team has 1 to 4`);
    }
    return [...seats].sort((a, b) => (String(a.id) < String(b.id) ? -1 : 1));
  }

  /** @type {Engine['create']} */
  function create(seats, options) {
    const width = options?.width ?? 33;
    const height = options?.height ?? 21;
    const maxTicks = options?.maxTicks ?? 1200;
    const capturesToWin = options?.capturesToWin ?? 3;
    for (const [name, limit] of Object.entries({ maxTicks, capturesToWin })) {
      if (!Number.isSafeInteger(limit) || limit < 1) throw new RangeError(`${name} must be a positive safe integer`);
    }
    const rules = options?.rules ?? 'ctf-1';
    if (rules !== 'ctf-1' && rules !== 'ctf-2') throw new RangeError(`rules must be ctf-1 or ctf-2, not ${rules}`);
    const { border, sides } = layOut(width, height);
    const grid = generateField(options?.seed, width, height);
    const seated = { west: 0, east: 0 };
    /** @type {Map<Agent, Cell>} */
    const jailCells = new Map();
    const agents = sortSeats(seats).map(({ id, team, name }) => {
      const rank = seated[team]++;
      const status = { carrying: false, jailed: false, jailTicks: 0, respawnIn: 0 };
      const counts = { tags: 0, captures: 0, timesJailed: 0, flagPickups: 0 };
      /** @type {Agent} */
      const agent = { id, team, name: String(name ?? id), ...sides[team].starts[rank], ...status, ...counts };
      jailCells.set(agent, sides[other(team)].jail[rank]);
      return agent;
    });
    const score = { west: 0, east: 0 };
    let tick = 0;

    /** @type {(agent: Agent) => agent is PlacedAgent} */
    const isActive = (agent) => !agent.jailed && agent.respawnIn === 0;
    /** @type {(team: Team, cell: Cell) => boolean} */
    const inHalf = (team, { x }) => (team === 'west' ? x < border : x > border);
    /** @param {PlacedAgent} defender */
    const mayTag = ({ team, x, y }) =>
      rules === 'ctf-1' ||
      Math.max(Math.abs(x - sides[team].stand.x), Math.abs(y - sides[team].stand.y)) > NO_TAG_REACH;
    /** @param {Team} owner */
    const carrierOf = (owner) => agents.find((agent) => agent.carrying && agent.team !== owner);
    const reachedTarget = () => Math.max(score.west, score.east) >= capturesToWin;
    const finished = () => reachedTarget() || tick >= maxTicks;

    /** @param {GameEvent[]} events */
    function runTimers(events) {
      for (const agent of agents) {
        const automatic = agent.jailed;
        if (automatic ? ++agent.jailTicks < JAIL_STEPS : agent.respawnIn === 0 || --agent.respawnIn > 0) continue;
        Object.assign(agent, sides[agent.team].stand, { jailed: false, jailTicks: 0 });
        events.push({ type: 'release', id: agent.id, team: agent.team, automatic });
      }
    }

    /** @type {(acting: PlacedAgent[], moves: Record<AgentId, unknown>) => void} */
    function moveAgents(acting, moves) {
      for (const agent of acting) {
        const move = Object.hasOwn(moves, agent.id) ? moves[agent.id] : 'stay';
        if (typeof move !== 'string' || !Object.hasOwn(DIRS, move)) continue;
        const [dx, dy] = DIRS[/** @type {Move} */ (move)];
        if (grid[agent.y + dy]?.[agent.x + dx] !== '.') continue;
        agent.x += dx;
        agent.y += dy;
      }
    }

    /** @typedef {(acting: PlacedAgent[], events: GameEvent[]) => void} Stage */

    /** A defender is at home, so it is never a victim, and one tag cannot affect another. @type {Stage} */
    function tagIntruders(acting, events) {
      for (const victim of acting) {
        const team = other(victim.team);
        if (!inHalf(team, victim)) continue;
        const tagger = acting.find((a) => a.team === team && inHalf(team, a) && distance(a, victim) <= 1 && mayTag(a));
        if (!tagger) continue;
        if (victim.carrying) events.push({ type: 'drop', id: victim.id, flag: team, returned: true });
        Object.assign(victim, jailCells.get(victim), { carrying: false, jailed: true });
        victim.timesJailed++;
        tagger.tags++;
        events.push({ type: 'tag', id: victim.id, by: tagger.id, team });
      }
    }

    /** @type {Stage} */
    function rescuePrisoners(survivors, events) {
      for (const team of TEAMS) {
        const prisoners = agents.filter((agent) => agent.team === team && agent.jailed);
        if (prisoners.length === 0) continue;
        const { jail } = sides[other(team)];
        const rescuer = survivors.find((a) => a.team === team && jail.some((cell) => distance(a, cell) <= 1));
        if (!rescuer) continue;
        for (const prisoner of prisoners) {
          Object.assign(prisoner, { x: null, y: null, jailed: false, jailTicks: 0, respawnIn: RETURN_STEPS });
        }
        events.push({ type: 'free', team, by: rescuer.id, ids: prisoners.map(({ id }) => id) });
      }
    }

    /** @type {Stage} */
    function pickUpFlags(survivors, events) {
      for (const agent of survivors) {
        const flag = other(agent.team);
        if (distance(agent, sides[flag].stand) > 0 || carrierOf(flag)) continue;
        agent.carrying = true;
        agent.flagPickups++;
        events.push({ type: 'pickup', id: agent.id, flag });
      }
    }

    /** @type {Stage} */
    function scoreCaptures(survivors, events) {
      for (const agent of survivors) {
        if (!agent.carrying || !inHalf(agent.team, agent)) continue;
        agent.carrying = false;
        agent.captures++;
        events.push({ type: 'capture', id: agent.id, team: agent.team, score: ++score[agent.team] });
      }
    }

    /** @type {HeadlessGame['step']} */
    function step(moves) {
      /** @type {GameEvent[]} */
      const events = [];
      if (finished()) return events;
      const acting = agents.filter(isActive);
      tick++;
      runTimers(events);
      moveAgents(acting, moves ?? {});
      tagIntruders(acting, events);
      const survivors = acting.filter(isActive);
      rescuePrisoners(survivors, events);
      pickUpFlags(survivors, events);
      scoreCaptures(survivors, events);
      return events;
    }

    /** @type {HeadlessGame['flags']} */
    const flags = () =>
      byTeam((owner) => {
        const carrier = /** @type {PlacedAgent | undefined} */ (carrierOf(owner));
        const { x, y } = carrier ?? sides[owner].stand;
        return { x, y, carrier: carrier?.id ?? null, home: copyCell(sides[owner].stand) };
      });

    /** @type {(team: Team, sign: string) => Zones['west']} */
    const zone = (team, sign) => {
      const { home, jail } = sides[team];
      return { home: home.map(copyCell), jail: jail.map(copyCell), half: `x${sign}${border}` };
    };
    const zones = () => ({ west: zone('west', '<'), east: zone('east', '>'), border });

    /** @type {HeadlessGame['botState']} */
    function botState(id) {
      const you = agents.find((agent) => agent.id === id);
      if (!you) throw new RangeError(`no agent has the ${typeof id} id ${String(id)}`);
      /** @param {Team} team */
      const others = (team) => agents.filter((agent) => agent.team === team && agent !== you).map((a) => ({ ...a }));
      return {
        tick,
        maxTicks,
        capturesToWin,
        width,
        height,
        grid: [...grid],
        border,
        you: { ...you },
        team: you.team,
        teammates: others(you.team),
        enemies: others(other(you.team)),
        flags: flags(),
        zones: zones(),
        score: { ...score },
        ...(rules !== 'ctf-1' && { rules }),
      };
    }

    /** @type {HeadlessGame['result']} */
    function result() {
      if (!finished()) return null;
      /** @param {'tags' | 'flagPickups'} count */
      const leaderIn = (count) =>
        leader(byTeam((team) => agents.reduce((sum, a) => sum + (a.team === team ? a[count] : 0), 0)));
      const tieBreak = (rules === 'ctf-1' ? null : leaderIn('flagPickups')) ?? leaderIn('tags');
      const winner = leader(score) ?? (reachedTarget() ? null : tieBreak);
      const decided = reachedTarget() ? 'captures' : 'time';
      return {
        winner,
        reason: winner ? decided : 'draw',
        tick,
        score: { ...score },
        agents: agents.map(({ id, team, name, tags, captures, jailed, timesJailed, flagPickups }) => {
          return { id, team, name, tags, captures, jailed, timesJailed, flagPickups };
        }),
      };
    }

    return {
      get tick() {
        return tick;
      },
      width,
      height,
      grid: () => [...grid],
      agents: () => agents.map((agent) => ({ ...agent })),
      flags,
      zones,
      botState,
      step,
      finished,
      result,
    };
  }

  return { create, generateField, rng, DIRS };
});
