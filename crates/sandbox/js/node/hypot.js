// `Math.hypot` of two numbers, which bots call for every cell that they search. V8's own allocates a list on each call
// and cannot be inlined. This does the same arithmetic in the same order, so it gives the same bits.

/** Runs inside a context, and gives the replacement. Whatever is unusual goes to the built-in. */
function createHypot() {
  const { abs, hypot: builtIn, max, min, sqrt } = Math;
  const { apply } = Reflect;
  return {
    /**
     * @param {unknown} x
     * @param {unknown} y
     */
    hypot(x, y) {
      // biome-ignore lint/complexity/noArguments: only `arguments` tells `hypot(1)` from `hypot(1, undefined)`
      const given = arguments;
      if (given.length === 2 && typeof x === 'number' && typeof y === 'number') {
        const larger = max(abs(x), abs(y));
        const ratio = min(abs(x), abs(y)) / larger;
        return ratio <= 1 ? sqrt(1 + ratio * ratio) * larger : builtIn(x, y);
      }
      return apply(builtIn, undefined, given);
    },
  }.hypot;
}

/**
 * Whether `hypot` agrees with the built-in. Another V8 might round differently, as would show on many of these pairs.
 * @param {(x: number, y: number) => number} hypot
 */
function isExact(hypot) {
  for (let x = 1; x <= 16; x++) for (let y = 1; y < x; y++) if (hypot(x, y) !== Math.hypot(x, y)) return false;
  return true;
}

/** A statement that puts the replacement in a new context, if it is safe to. */
const INSTALL_HYPOT = isExact(createHypot()) ? `Math.hypot = (${createHypot})();` : '';

module.exports = { INSTALL_HYPOT, isExact };
