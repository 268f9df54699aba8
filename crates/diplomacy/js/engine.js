// Tiltyard's Diplomacy engine, for bots to search with. MIT licence.
// It sets `module.exports` where there is one, and the global `DiplomacyEngine` otherwise.
((/** @type {() => Engine} */ build) => {
  if (typeof module === 'object' && module?.exports) module.exports = build();
  else globalThis.DiplomacyEngine = build();
})(() => {
  const POWERS = ['Red', 'Blue', 'Green', 'Yellow', 'Violet'];
  const SEATS = [0, 1, 2, 3, 4];
  const USUAL_YEARS = 10;
  /** In here a region is its place in map order, and this stands for no region or no seat. */
  const NONE = -1;

  /** What has become of an army's order so far. A move that is `WAITING` succeeds if the army in its way leaves. */
  const [UNORDERED, OK, MOVED, WAITING, BOUNCED, CUT, VOID, DISLODGED] = [0, 1, 2, 3, 4, 5, 6, 7];
  /** @type {Result[]} */
  const RESULTS = ['ok', 'ok', 'ok', 'ok', 'bounced', 'cut', 'void', 'dislodged'];

  /** @type {(text: string) => string} */
  const fold = (text) => text.replace(/\s/g, '').toLowerCase().normalize();

  /** A map, as tables. */
  class Geography {
    /** @param {GameMap} map */
    constructor({ regions }) {
      this.regions = regions;
      this.size = regions.length;
      this.ids = regions.map(({ id }) => id);
      this.places = new Map(this.ids.map((id, region) => [id, region]));
      this.isCentre = regions.map(({ centre }) => centre);
      this.homes = regions.map(({ home }) => POWERS.indexOf(home ?? ''));
      this.majority = Math.floor(regions.filter(({ centre }) => centre).length / 2) + 1;
      this.neighbourIds = regions.map(({ adj }) => Object.freeze([...adj]));
      this.neighbours = regions.map(({ adj }) => adj.map((id) => this.find(id)));
      this.distances = regions.map((_, region) => this.#distancesFrom(region));
    }

    /**
     * By its id or, as in a game, by its id or name in any letter case.
     * @param {unknown} name
     */
    find(name) {
      return this.places.get(/** @type {string} */ (name)) ?? this.#findLoosely(name);
    }

    /** @param {unknown} text */
    #findLoosely(text) {
      const key = typeof text === 'string' ? fold(text) : undefined;
      const region = this.regions.findIndex(({ id, name }) => fold(id) === key || fold(name) === key);
      if (region === NONE) throw new RangeError(`unknown region ${JSON.stringify(text)}`);
      return region;
    }

    /** @param {number} origin */
    #distancesFrom(origin) {
      const distances = this.ids.map((_, region) => (region === origin ? 0 : Infinity));
      const queue = [origin];
      for (const region of queue) {
        for (const next of this.neighbours[region]) {
          if (distances[next] !== Infinity) continue;
          distances[next] = distances[region] + 1;
          queue.push(next);
        }
      }
      return distances;
    }

    /**
     * The seat of each region, from an object such as `units`.
     * @param {Record<string, number | null>} holders
     */
    readSeats(holders) {
      const seats = this.ids.map(() => NONE);
      for (const [id, seat] of Object.entries(holders)) {
        if (seat === null) continue;
        if (!SEATS.includes(seat)) throw new RangeError(`${id} has the seat ${JSON.stringify(seat)}; seats are 0 to 4`);
        seats[this.find(id)] = seat;
      }
      return seats;
    }

    /**
     * The opposite of `readSeats`.
     * @param {number[]} seats
     */
    writeSeats(seats) {
      /** @type {Record<string, number>} */
      const holders = {};
      for (let region = 0; region < this.size; region++) {
        if (seats[region] !== NONE) put(holders, this.ids[region], seats[region]);
      }
      return holders;
    }

    /**
     * @param {number[]} seats
     * @param {number} seat
     */
    idsOf(seats, seat) {
      if (!SEATS.includes(seat)) throw new RangeError(`a seat is a number from 0 to 4, not ${JSON.stringify(seat)}`);
      const ids = [];
      for (let region = 0; region < this.size; region++) if (seats[region] === seat) ids.push(this.ids[region]);
      return ids;
    }
  }

  /**
   * A map may call a region anything, even the one key that assignment does not create.
   * @type {<T>(object: Record<string, T>, key: string, value: T) => void}
   */
  const put = (object, key, value) => {
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  };

  /** Resolves one year's movement after another in the same arrays, each of which is indexed by an army's region. */
  class Adjudicator {
    /** The seat of the army in each region. @type {number[]} */
    armies = [];

    /** @param {Geography} map */
    constructor(map) {
      const table = () => new Int32Array(map.size);
      this.map = map;
      this.fate = table();
      this.strength = table();
      this.destination = table();
      this.supported = table();
      this.supportedTo = table();
      // The armies that are ordered into a region form a linked list.
      this.firstEntering = table();
      this.nextEntering = table();
    }

    /**
     * Gives the seat of the army in each region after movement, and leaves each army's `fate` to be read.
     * @param {number[]} armies
     * @param {Order[]} orders
     */
    resolve(armies, orders) {
      if (!Array.isArray(orders)) throw new TypeError('orders must be one list, for the armies of all powers');
      this.#clear(armies);
      for (let index = 0; index < orders.length; index++) {
        try {
          this.#read(orders[index]);
        } catch (error) {
          const problem = /** @type {Error} */ (error).message;
          throw new RangeError(`order ${index + 1} ${JSON.stringify(orders[index])}: ${problem}`);
        }
      }
      this.#countSupports();
      this.#resolveMoves();
      return this.#move();
    }

    /** @param {number[]} armies */
    #clear(armies) {
      this.armies = armies;
      for (let region = 0; region < armies.length; region++) {
        this.fate[region] = UNORDERED;
        this.strength[region] = 1;
        this.destination[region] = this.supported[region] = this.firstEntering[region] = NONE;
      }
    }

    /** @param {Order} order */
    #read(order) {
      const { map, fate } = this;
      if (order?.unit === undefined) throw new TypeError('an order must be an object with "unit" and "type"');
      const unit = map.find(order.unit);
      if (this.armies[unit] === NONE) throw new RangeError(`there is no unit in ${map.ids[unit]}`);
      if (fate[unit] !== UNORDERED) throw new RangeError(`${map.ids[unit]} is ordered twice`);
      fate[unit] = OK;
      const target = order.target === undefined || order.target === null ? NONE : map.find(order.target);
      const to = order.to === undefined || order.to === null ? NONE : map.find(order.to);
      if (order.type === 'move' && to !== NONE && target === NONE) {
        this.destination[unit] = to;
        this.nextEntering[unit] = this.firstEntering[to];
        this.firstEntering[to] = unit;
      } else if (order.type === 'support' && target !== NONE) {
        this.supported[unit] = target;
        this.supportedTo[unit] = to;
      } else if (order.type !== 'hold' || to !== NONE || target !== NONE) {
        throw new RangeError('an order is a hold, a move with "to", or a support with "target" and perhaps "to"');
      }
      const aim = to === NONE ? target : to;
      if (aim !== NONE && map.distances[unit][aim] !== 1) {
        throw new RangeError(`${map.ids[aim]} is not adjacent to ${map.ids[unit]}`);
      }
    }

    /** Without convoys, whether a support counts never depends on whether a move succeeds. */
    #countSupports() {
      const { armies, fate, nextEntering } = this;
      for (let unit = 0; unit < armies.length; unit++) {
        const target = this.supported[unit];
        if (target === NONE) continue;
        const to = this.supportedTo[unit];
        const aim = to === NONE ? target : to;
        for (let attacker = this.firstEntering[unit]; attacker !== NONE; attacker = nextEntering[attacker]) {
          if (attacker !== aim && armies[attacker] !== armies[unit]) fate[unit] = CUT;
        }
        if (armies[target] === NONE || this.destination[target] !== to) fate[unit] = VOID;
        if (fate[unit] === OK) this.strength[target]++;
      }
    }

    /** A move waits unless something stops it, so a ring of moves rotates. */
    #resolveMoves() {
      const { destination, fate } = this;
      for (let unit = 0; unit < destination.length; unit++) {
        const to = destination[unit];
        if (to === NONE) continue;
        if (this.#gets(unit, to, false)) fate[unit] = MOVED;
        else fate[unit] = destination[to] !== NONE && this.#gets(unit, to, true) ? WAITING : BOUNCED;
      }
      for (let unit = 0; unit < destination.length; unit++) if (fate[unit] === BOUNCED) this.#holdUp(unit);
    }

    /**
     * Whether `unit` enters `to`, supposing that the army there leaves, or that it does not.
     * @param {number} unit
     * @param {number} to
     * @param {boolean} occupantLeaves
     */
    #gets(unit, to, occupantLeaves) {
      const { armies, strength, nextEntering } = this;
      const exit = this.destination[to];
      const leaves = occupantLeaves && exit !== unit;
      if (armies[to] !== NONE && !leaves) {
        const defence = exit === NONE || exit === unit ? strength[to] : 1;
        if (armies[to] === armies[unit] || defence >= strength[unit]) return false;
      }
      // If the occupant leaves, an army that comes the other way has lost a head-to-head, and blocks nothing.
      const beaten = leaves ? exit : NONE;
      for (let rival = this.firstEntering[to]; rival !== NONE; rival = nextEntering[rival]) {
        if (rival !== unit && rival !== beaten && strength[rival] >= strength[unit]) return false;
      }
      return true;
    }

    /**
     * Bounces the moves that were waiting for `unit` to leave.
     * @param {number} unit
     */
    #holdUp(unit) {
      for (let follower = this.firstEntering[unit]; follower !== NONE; follower = this.nextEntering[follower]) {
        if (this.fate[follower] !== WAITING) continue;
        this.fate[follower] = BOUNCED;
        this.#holdUp(follower);
      }
    }

    #move() {
      const { armies, destination, fate } = this;
      const after = armies.slice();
      for (let unit = 0; unit < armies.length; unit++) {
        if (fate[unit] === WAITING) fate[unit] = MOVED;
        if (fate[unit] === MOVED) after[unit] = NONE;
      }
      for (let unit = 0; unit < armies.length; unit++) {
        if (fate[unit] !== MOVED) continue;
        const to = destination[unit];
        if (after[to] !== NONE) fate[to] = DISLODGED;
        after[to] = armies[unit];
      }
      return after;
    }
  }

  /**
   * How many regions each seat holds.
   * @param {number[]} seats
   */
  function count(seats) {
    const counts = [0, 0, 0, 0, 0];
    for (let region = 0; region < seats.length; region++) if (seats[region] !== NONE) counts[seats[region]]++;
    return counts;
  }

  /**
   * Brings each power's `armies` towards its number of `centres`.
   * @param {Geography} map
   * @param {number[]} armies
   * @param {number[]} owners
   * @param {number[]} centres
   */
  function buildAndDisband(map, armies, owners, centres) {
    const fielded = count(armies);
    for (let region = 0; region < map.size; region++) {
      const seat = map.homes[region];
      if (seat === NONE || owners[region] !== seat || armies[region] !== NONE || fielded[seat] >= centres[seat])
        continue;
      armies[region] = seat;
      fielded[seat]++;
    }
    for (let seat = 0; seat < fielded.length; seat++) {
      for (let left = fielded[seat]; left > centres[seat]; left--) armies[farthest(map, armies, owners, seat)] = NONE;
    }
  }

  /**
   * The first of a seat's armies that are farthest from any centre of its own.
   * @param {Geography} map
   * @param {number[]} armies
   * @param {number[]} owners
   * @param {number} seat
   */
  function farthest(map, armies, owners, seat) {
    let [chosen, greatest] = [NONE, 0];
    for (let unit = 0; unit < map.size; unit++) {
      if (armies[unit] !== seat) continue;
      let nearest = Infinity;
      for (let centre = 0; centre < map.size; centre++) {
        if (owners[centre] === seat) nearest = Math.min(nearest, map.distances[unit][centre]);
      }
      if (nearest > greatest) [chosen, greatest] = [unit, nearest];
    }
    return chosen;
  }

  /** @type {(centres: number[]) => number[]} */
  const leaders = (centres) => SEATS.filter((seat) => centres.every((other) => other <= centres[seat]));

  /**
   * A position, which never changes.
   * @implements {Board}
   */
  class DiplomacyBoard {
    #adjudicator;
    #map;
    #yearsTotal;
    #armies;
    #owners;

    /**
     * @param {Adjudicator} adjudicator
     * @param {number} yearsTotal
     * @param {number} year
     * @param {number[]} armies
     * @param {number[]} owners
     * @param {number[] | null} winners
     */
    constructor(adjudicator, yearsTotal, year, armies, owners, winners) {
      this.#adjudicator = adjudicator;
      this.#map = adjudicator.map;
      this.#yearsTotal = yearsTotal;
      this.#armies = armies;
      this.#owners = owners;
      this.year = year;
      this.winners = winners;
    }

    /** @param {number} seat */
    armies(seat) {
      return this.#map.idsOf(this.#armies, seat);
    }

    /** @param {number} seat */
    centres(seat) {
      return this.#map.idsOf(this.#owners, seat);
    }

    /** @param {string} region */
    armyAt(region) {
      const seat = this.#armies[this.#map.find(region)];
      return seat === NONE ? null : seat;
    }

    /** @param {string} region */
    ownerOf(region) {
      const seat = this.#owners[this.#map.find(region)];
      return seat === NONE ? null : seat;
    }

    units() {
      return this.#map.writeSeats(this.#armies);
    }

    owners() {
      const { ids, isCentre } = this.#map;
      return Object.fromEntries(ids.filter((_, region) => isCentre[region]).map((id) => [id, this.ownerOf(id)]));
    }

    /** @param {string} region */
    neighbours(region) {
      return this.#map.neighbourIds[this.#map.find(region)];
    }

    /**
     * @param {string} from
     * @param {string} to
     */
    distance(from, to) {
      return this.#map.distances[this.#map.find(from)][this.#map.find(to)];
    }

    /**
     * It leaves out supports that would be void whatever the other armies did.
     * @param {string} region
     */
    legalOrders(region) {
      const { ids, neighbours } = this.#map;
      const from = this.#map.find(region);
      const unit = ids[from];
      if (this.#armies[from] === NONE) throw new RangeError(`there is no unit in ${unit}`);
      /** @type {Order[]} */
      const orders = [{ unit, type: 'hold' }];
      for (const to of neighbours[from]) orders.push({ unit, type: 'move', to: ids[to] });
      for (const aim of neighbours[from]) {
        if (this.#armies[aim] !== NONE) orders.push({ unit, type: 'support', target: ids[aim] });
        for (const target of neighbours[aim]) {
          if (target === from || this.#armies[target] === NONE) continue;
          orders.push({ unit, type: 'support', target: ids[target], to: ids[aim] });
        }
      }
      return orders;
    }

    /** @param {Order[]} orders */
    adjudicate(orders) {
      const map = this.#map;
      const moved = this.#adjudicator.resolve(this.#armies, orders);
      /** @type {Record<string, Result>} */
      const results = {};
      for (let unit = 0; unit < map.size; unit++) {
        if (this.#armies[unit] !== NONE) put(results, map.ids[unit], RESULTS[this.#adjudicator.fate[unit]]);
      }
      return { results, units: map.writeSeats(moved) };
    }

    /** @param {Order[]} orders */
    play(orders) {
      if (this.winners)
        throw new RangeError('the game is over; a board can be played only while its `winners` is null');
      const map = this.#map;
      const armies = this.#adjudicator.resolve(this.#armies, orders);
      const owners = this.#owners.slice();
      for (let region = 0; region < map.size; region++) {
        if (map.isCentre[region] && armies[region] !== NONE) owners[region] = armies[region];
      }
      const centres = count(owners);
      buildAndDisband(map, armies, owners, centres);
      const most = Math.max(...centres);
      const isLastStanding = centres.reduce((total, each) => total + each) === most;
      const isOver = isLastStanding || most >= map.majority || this.year >= this.#yearsTotal;
      const year = isOver ? this.year : this.year + 1;
      return new DiplomacyBoard(
        this.#adjudicator,
        this.#yearsTotal,
        year,
        armies,
        owners,
        isOver ? leaders(centres) : null,
      );
    }
  }

  /**
   * A search may set up many boards on one map, so the latest is not read again.
   * @type {[GameMap, Adjudicator] | undefined}
   */
  let latest;

  /** @param {Position} state */
  function create(state) {
    if (!Array.isArray(state?.map?.regions)) {
      throw new TypeError('DiplomacyEngine.create takes `turn.visible_state`, or another object with a `map`');
    }
    if (latest?.[0] !== state.map) latest = [state.map, new Adjudicator(new Geography(state.map))];
    const [, adjudicator] = latest;
    const { map } = adjudicator;
    const armies = state.units ? map.readSeats(state.units) : map.homes;
    const owners = state.owners ? map.readSeats(state.owners) : map.homes;
    const winners = state.phase === 'over' ? leaders(count(owners)) : null;
    const { year = 1, years_total = USUAL_YEARS } = state;
    return new DiplomacyBoard(adjudicator, years_total, year, armies, owners, winners);
  }

  return { create };
});
