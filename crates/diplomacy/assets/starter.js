// A Diplomacy bot to start from. `tiltyard bot prompt --game diplomacy` prints the rules and every field of a turn.

/**
 * @typedef {{unit: string, type: 'hold' | 'move' | 'support', target?: string, to?: string}} Order
 * @typedef {object} State The fields of `visible_state` that this bot reads.
 * @property {'negotiation' | 'orders'} phase
 * @property {number} year
 * @property {number} your_seat
 * @property {{regions: {id: string, centre: boolean, adj: string[]}[]}} map
 * @property {{region: string, adjacent: string[]}[]} your_units
 * @property {Record<string, number>} units
 * @property {Record<string, number | null>} owners
 * @property {{year: number, from: number, to: number | null, text: string}[]} messages
 */

/** @param {{visible_state: State}} turn */
module.exports = (turn) => {
  const state = turn.visible_state;
  return state.phase === 'negotiation' ? negotiate(state) : { action: 'orders', orders: chooseOrders(state) };
};

/**
 * Answers this year's first unanswered message. Nothing that you say binds you.
 * @param {State} state
 */
function negotiate(state) {
  const thisYear = state.messages.filter((message) => message.year === state.year);
  const unanswered = thisYear.find(
    ({ from, to }) => to === state.your_seat && !thisYear.some((reply) => reply.to === from),
  );
  return unanswered ? { action: 'send', recipient: unanswered.from, message: 'Agreed.' } : { action: 'pass' };
}

/**
 * Sends each army towards the nearest centre that we lack. A second army bound for the same place supports the first.
 * @param {State} state
 * @returns {Order[]}
 */
function chooseOrders(state) {
  const distance = distancesToNewCentres(state);
  /** @param {string} region */
  const cost = (region) => (distance.get(region) ?? 99) + (region in state.units ? 0.5 : 0) + Math.random() * 0.4;
  /** @type {Map<string, string>} */
  const moverInto = new Map();
  return state.your_units.map(({ region: unit, adjacent }) => {
    const [best] = adjacent.map((to) => ({ to, cost: cost(to) })).sort((a, b) => a.cost - b.cost);
    if (!best) return { unit, type: 'hold' };
    const target = moverInto.get(best.to);
    if (target) return { unit, type: 'support', target, to: best.to };
    moverInto.set(best.to, unit);
    return { unit, type: 'move', to: best.to };
  });
}

/**
 * The number of moves from each region to the nearest centre that we do not own.
 * @param {State} state
 * @returns {Map<string, number>}
 */
function distancesToNewCentres({ map, owners, your_seat }) {
  const borders = new Map(map.regions.map(({ id, adj }) => [id, adj]));
  const wanted = map.regions.filter(({ id, centre }) => centre && owners[id] !== your_seat);
  const distance = new Map(wanted.map(({ id }) => [id, 0]));
  // A Map visits entries that are added during the loop, which makes this a breadth-first search.
  for (const [region, moves] of distance) {
    for (const next of borders.get(region) ?? []) {
      if (!distance.has(next)) distance.set(next, moves + 1);
    }
  }
  return distance;
}
