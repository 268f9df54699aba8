// A context that can serve one game after another, for as long as no bot leaves a trace in it.
//
// Before a bot first runs, every built-in object is recorded: its prototype, and each property's name, place, value and
// attributes. After a game, the globals that the bot added are deleted and the record is taken again. Any difference, and
// the context is thrown away. The prelude and the bot are evaluated anew for each game, so all that carries over is V8's
// compiled code. Nothing here can run a bot's code: it reads only descriptors, and only of objects that V8 made.
const { INSTALL_HYPOT } = require('./hypot.js');
const { compile, createContext, inheritedNames, run } = require('./script.js');

/** Runs inside the context, before anything else. */
function prepare() {
  const { defineProperties, getOwnPropertyDescriptors, preventExtensions } = Object;
  const { defineProperty } = Reflect;
  // Parts of Intl cannot be found without loading their data. So touching it at all leaves a trace, on its getter.
  const global = globalThis;
  const intl = global.Intl;
  const get = () => preventExtensions(get) && intl;
  const set = (/** @type {unknown} */ value) => defineProperty(global, 'Intl', { value, writable: true });
  defineProperty(global, 'Intl', { get, set });
  Reflect.deleteProperty(globalThis, 'console');

  Error.prepareStackTrace = (_, callSites) => callSites;
  const callSites = new Error().stack;
  Reflect.deleteProperty(Error, 'prepareStackTrace');
  /** @type {any} */
  const { Iterator } = globalThis;
  return {
    mirror: (/** @type {object} */ accessors) => defineProperties(global, getOwnPropertyDescriptors(accessors)),
    /** Clears `RegExp.$1` and its kin. */
    forgetMatches: () => /(?:)/.exec(''),
    /** These lead to the built-ins that no global leads to. */
    samples: [
      [function* () {}, async () => {}, async function* () {}, new Error(), callSites],
      [[].values(), new Map().values(), new Set().values(), ''[Symbol.iterator](), ''.matchAll(/(?:)/g)],
      [Iterator?.from({ next() {} }), Iterator?.from([]).drop(0)],
    ],
  };
}

const PREPARE = compile(`'use strict';${INSTALL_HYPOT}(${prepare})()`, 'tiltyard');
const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;

class Realm {
  global = createContext();
  /** @type {ReturnType<typeof prepare>} */
  #tools = run(PREPARE, this.global);
  #builtInKeys = new Set(ownKeys(this.global));
  /** Each object on record, with those of its keys whose values the prelude replaces. @type {Map<object, unknown[]>} */
  #objects = new Map();
  /** @type {unknown[]} */
  #record = [];
  /** @type {Function | undefined} */
  #bot;

  /** @param {import('node:vm').Script} prelude */
  constructor(prelude) {
    /** @type {typeof import('../prelude/seat.js')} */
    this.createSeat = run(prelude, this.global);
  }

  /**
   * Runs a bot, once the prelude has.
   * @param {import('node:vm').Script} script What `compileAsFunction` gave.
   */
  runAsFunction(script) {
    if (!this.#bot) {
      this.#bot = run(script, this.global);
      const installed = ownKeys(this.global).filter((key) => !this.#builtInKeys.has(key));
      this.#objects.set(this.global, installed).set(this.global.Math, ['random']);
      this.#objects.set(/** @type {object} */ (getPrototypeOf(this.global)), inheritedNames(this.global));
      this.#record = this.#survey([this.#tools, this.#bot]);
    }
    this.#tools.forgetMatches();
    Reflect.apply(/** @type {Function} */ (this.#bot), undefined, [this.#tools.mirror]);
  }

  /** Clears the last game away, and says whether the context is as it was before any bot ran. */
  recycle() {
    const installed = this.#objects.get(this.global);
    if (!installed) return false;
    for (const key of ownKeys(this.global)) {
      // The prelude's globals are emptied, since deleting one would discard all the compiled code that reads it.
      if (installed.includes(key)) Reflect.defineProperty(this.global, key, { value: undefined, writable: true });
      else if (!this.#builtInKeys.has(key)) Reflect.deleteProperty(this.global, key);
    }
    /** @type {unknown[]} */
    const record = [];
    for (const [object, replaced] of this.#objects) describe(object, replaced, record);
    return record.length === this.#record.length && record.every((item, at) => Object.is(item, this.#record[at]));
  }

  /**
   * Describes the objects on record, and puts on record every object that they or `roots` lead to.
   * @param {unknown[]} roots
   */
  #survey(roots) {
    /** @param {any} item */
    const discover = (item) => {
      const isObject = typeof item === 'function' || (typeof item === 'object' && item !== null);
      if (isObject && !this.#objects.has(item)) this.#objects.set(item, []);
    };
    roots.forEach(discover);
    /** @type {unknown[]} */
    const record = [];
    for (const [object, replaced] of this.#objects) {
      let at = record.length;
      describe(object, replaced, record);
      while (at < record.length) discover(record[at++]);
    }
    return record;
  }
}

/**
 * Adds to `record` all that a script could learn about one object.
 * @param {object} object
 * @param {unknown[]} replaced
 * @param {unknown[]} record
 */
function describe(object, replaced, record) {
  const keys = ownKeys(object);
  record.push(getPrototypeOf(object), isExtensible(object), keys.length);
  for (const key of keys) {
    const property = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(object, key));
    if (replaced.includes(key)) record.push(key, property.configurable);
    else {
      const { value, get, set, writable, enumerable, configurable } = property;
      record.push(key, configurable, enumerable, writable, writable === undefined ? get : value, set);
    }
  }
}

module.exports = Realm;
