// A Diplomacy bot to start from. `tiltyard bot prompt --game diplomacy` prints the rules, every field of a turn, and
// all that `DiplomacyEngine` can do.

const SEATS = [0, 1, 2, 3, 4];
/** How many guesses at the others' orders each plan is tried against, and how many plans are tried for each army. */
const GUESSES = 8;
const TRIES = 25;

/** @param {{visible_state: VisibleState}} turn */
module.exports = (turn) => {
  const state = turn.visible_state;
  return state.phase === 'negotiation' ? negotiate(state) : { action: 'orders', orders: chooseOrders(state) };
};

/**
 * Answers this year's first unanswered message. Nothing that you say binds you.
 * @param {VisibleState} state
 */
function negotiate(state) {
  const thisYear = state.messages.filter((message) => message.year === state.year);
  const unanswered = thisYear.find(
    ({ from, to }) => to === state.your_seat && !thisYear.some((reply) => reply.to === from),
  );
  return unanswered ? { action: 'send', recipient: unanswered.from, message: 'Agreed.' } : { action: 'pass' };
}

/**
 * Changes one order at a time, and keeps the change unless the year then goes worse.
 * @param {VisibleState} state
 */
function chooseOrders(state) {
  const board = DiplomacyEngine.create(state);
  const me = state.your_seat;
  const centres = Object.keys(state.owners);
  const rivals = SEATS.filter((seat) => seat !== me);
  const guesses = Array.from({ length: GUESSES }, () => rivals.flatMap((seat) => march(board, seat, centres)));
  /** @param {Order[]} plan */
  const rate = (plan) => guesses.reduce((sum, guess) => sum + worth(board.play([...plan, ...guess]), me, centres), 0);

  let best = march(board, me, centres);
  let bestRating = rate(best);
  for (let tried = 0; tried < TRIES * best.length; tried++) {
    const change = pick(board.legalOrders(pick(best).unit));
    const plan = best.map((order) => (order.unit === change.unit ? change : order));
    const rating = rate(plan);
    if (rating >= bestRating) [best, bestRating] = [plan, rating];
  }
  return best;
}

/**
 * A rough plan for any power: each army steps towards a centre that the power lacks, or sometimes holds.
 * @param {Board} board
 * @param {number} seat
 * @param {string[]} centres
 * @returns {Order[]}
 */
function march(board, seat, centres) {
  return board.armies(seat).map((unit) => {
    const steps = board.neighbours(unit);
    const nearest = Math.min(...steps.map((to) => movesToNewCentre(board, seat, centres, to)));
    const to = pick(steps.filter((step) => movesToNewCentre(board, seat, centres, step) === nearest));
    return to && Math.random() < 0.8 ? { unit, type: 'move', to } : { unit, type: 'hold' };
  });
}

/**
 * How good a board is for a power. This is the first thing to improve.
 * @param {Board} board
 * @param {number} seat
 * @param {string[]} centres
 */
function worth(board, seat, centres) {
  const armies = board.armies(seat);
  const marches = armies.reduce((sum, unit) => sum + movesToNewCentre(board, seat, centres, unit), 0);
  const win = board.winners?.includes(seat) ? 100 / board.winners.length : 0;
  return win + 10 * board.centres(seat).length + 8 * armies.length - marches;
}

/**
 * The number of moves from a region to the nearest centre that a power lacks, up to 5.
 * @param {Board} board
 * @param {number} seat
 * @param {string[]} centres
 * @param {string} from
 */
function movesToNewCentre(board, seat, centres, from) {
  const wanted = centres.filter((centre) => board.ownerOf(centre) !== seat);
  return Math.min(5, ...wanted.map((centre) => board.distance(from, centre)));
}

/**
 * @template T
 * @param {T[]} items
 */
function pick(items) {
  return items[Math.floor(Math.random() * items.length)];
}
