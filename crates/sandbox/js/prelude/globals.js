// The globals of a bot: those of the contract, and those that a browser worker has and a bare context lacks.
// Each is an ordinary configurable property, so a bot may declare the same name for itself.
const { inheritedLibraries, libraries } = require('./game.js');

const { apply, defineProperty, deleteProperty, getPrototypeOf, setPrototypeOf } = Reflect;
const { imul } = Math;
const { then } = Promise.prototype;

/**
 * mulberry32.
 * @param {number} seed
 */
function generator(seed) {
  // A typed array holds all 32 bits without allocating.
  const state = new Int32Array(1);
  state[0] = seed;
  return function random() {
    state[0] += 0x6d2b79f5;
    let mixed = imul(state[0] ^ (state[0] >>> 15), state[0] | 1);
    mixed ^= mixed + imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 4294967296;
  };
}

/**
 * @param {string} name
 * @param {PropertyDescriptor} descriptor
 * @param {object} holder
 */
function install(name, descriptor, holder = globalThis) {
  // Without a prototype, nothing that a bot adds to Object.prototype can pass for part of the descriptor.
  const bare = { __proto__: null, configurable: true, enumerable: false, ...descriptor };
  defineProperty(holder, name, bare);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
const define = (name, value) => install(name, { value, writable: true });

/**
 * A global that costs nothing until a bot touches it.
 * @param {string} name
 * @param {() => unknown} make
 * @param {object} holder
 */
function defineLazily(name, make, holder = globalThis) {
  const get = () => {
    const value = make();
    install(name, { value, writable: true }, holder);
    return value;
  };
  install(name, { get, set: (value) => define(name, value) }, holder);
}

/**
 * The global object inherits `params` and some libraries. So a bot's own `var params` starts out undefined, as it would
 * in any other arena.
 * @param {object} params
 */
function defineInherited(params) {
  if (getPrototypeOf(globalThis) === Object.prototype) setPrototypeOf(globalThis, {});
  const parent = /** @type {object} */ (getPrototypeOf(globalThis));
  install('params', { value: params, writable: true }, parent);
  for (const name in inheritedLibraries) defineLazily(name, inheritedLibraries[name], parent);
}

/** @param {() => number} hostClock */
function createPerformance(hostClock) {
  const origin = hostClock();
  return {
    timeOrigin: Date.now(),
    now() {
      try {
        return hostClock() - origin;
      } catch {
        // The stack ran out inside the host, whose error must not reach the bot.
        throw new RangeError('Maximum call stack size exceeded');
      }
    },
  };
}

/** @param {{error: (...values: unknown[]) => void}} console */
function createQueueMicrotask({ error }) {
  const resolved = Promise.resolve();
  return function queueMicrotask(/** @type {() => void} */ task) {
    if (typeof task !== 'function') throw new TypeError('queueMicrotask takes a function');
    apply(then, resolved, [
      () => {
        try {
          task();
        } catch (thrown) {
          error('Uncaught in a microtask:', thrown);
        }
      },
    ]);
  };
}

/**
 * @param {number} seed
 * @param {() => number} hostClock
 * @param {Record<string, (...values: unknown[]) => void>} console
 * @param {object} params
 */
module.exports = function installGlobals(seed, hostClock, console, params) {
  const exports = {};
  defineProperty(Math, 'random', { value: generator(seed), writable: true, enumerable: false });
  define('self', globalThis);
  define('window', globalThis);
  define('module', { exports });
  define('exports', exports);
  define('console', console);
  define('performance', createPerformance(hostClock));
  define('queueMicrotask', createQueueMicrotask({ error: console.error }));
  defineInherited(params);
  defineLazily('structuredClone', () => require('./clone.js'));
  defineLazily('TextEncoder', () => require('./encoding.js').TextEncoder);
  defineLazily('TextDecoder', () => require('./encoding.js').TextDecoder);
  defineLazily('atob', () => require('./encoding.js').atob);
  defineLazily('btoa', () => require('./encoding.js').btoa);
  for (const name in libraries) defineLazily(name, libraries[name]);
  // It could compile nothing, and a bot that tests for it should take its other path.
  deleteProperty(globalThis, 'WebAssembly');
};
