// What runs in a seat's context before its bot does, on either engine. The host calls the three functions that it gives.
// A bot may change any built-in afterwards, so whatever a report depends on is taken hold of here.
const createAdapter = require('./adapter.js');
const createConsole = require('./console.js');
const { choices } = require('./game.js');
const installGlobals = require('./globals.js');

const { apply } = Reflect;
const { parse, stringify } = JSON;
const { bind } = Function.prototype;
const { slice, toWellFormed } = String.prototype;

const indexOfChoice = /** @type {unknown[]} */ (choices).indexOf.bind(choices);

const MAX_ANSWER_CHARS = 65536;
const MAX_MESSAGE_CHARS = 500;
const MAX_STACK_CHARS = 4000;

/**
 * A string as JSON, cut short and without lone surrogates.
 * @param {unknown} text
 * @param {number} limit
 */
const quote = (text, limit) => stringify(apply(toWellFormed, apply(slice, `${text}`, [0, limit]), []));

/**
 * An object's `move`, bound to it.
 * @param {any} object
 */
function method(object) {
  const move = object?.move;
  return typeof move === 'function' ? apply(bind, move, [object]) : undefined;
}

/**
 * An export that is a function, or else its `move`.
 * @param {any} exported
 */
const playable = (exported) => (typeof exported === 'function' ? exported : method(exported));

/** @param {unknown} value */
function sketch(value) {
  try {
    return quote(require('./inspect.js')(value, 80), MAX_MESSAGE_CHARS);
  } catch {
    return '"a value that cannot be shown"';
  }
}

/** @param {any} error */
function thrown(error) {
  try {
    if (error instanceof Error || typeof error?.stack === 'string') {
      const name = quote(error.name ?? 'Error', 100);
      const message = quote(error.message, MAX_MESSAGE_CHARS);
      const stack = `${error.stack}`;
      const frames = quote(apply(slice, stack, [-MAX_STACK_CHARS]), MAX_STACK_CHARS);
      return `{"thrown":{"name":${name},"message":${message},"stack":${frames}}}`;
    }
  } catch {
    // Its getters throw too, so it is shown like any other value.
  }
  return `{"thrown_value":${sketch(error)}}`;
}

/**
 * Text that was cut in the middle of an emoji is still text.
 * @param {string} _key
 * @param {unknown} value
 */
const mendText = (_key, value) => (typeof value === 'string' ? apply(toWellFormed, value, []) : value);

/**
 * What a bot returned, when that is none of the game's choices.
 * @param {unknown} value
 */
function returned(value) {
  try {
    if (value instanceof Promise) return '"promise"';
    if (choices.length === 0 && typeof value === 'object' && value !== null) {
      const json = stringify(value, mendText);
      if (json.length <= MAX_ANSWER_CHARS) return `{"json":${stringify(json)}}`;
      return `{"returned":"an object of more than ${MAX_ANSWER_CHARS} characters"}`;
    }
  } catch {
    return '{"returned":"an object that cannot be written as JSON"}';
  }
  return `{"returned":${sketch(value)}}`;
}

/**
 * @param {string} setup JSON: what the game's adapter is told, and the bot's parameters.
 * @param {number} seed
 * @param {() => number} hostClock Milliseconds. It belongs to the host, so the bot must never get hold of it.
 */
module.exports = function createSeat(setup, seed, hostClock) {
  /** @type {any} */
  const global = globalThis;
  const [game, params] = parse(setup);
  const state = createAdapter(game);
  const log = createConsole();
  installGlobals(seed, hostClock, log.console, params);

  /** @type {(state: unknown) => unknown} */
  let move;

  /** @param {string} outcome */
  const report = (outcome) => `{"outcome":${outcome},"log":${quote(log.take(), Infinity)}}`;

  /** @param {unknown} error */
  const failed = (error) => report(thrown(error));

  /** Looks the export up, once the bot's file has run. */
  function ready() {
    try {
      const exported = global.module?.exports;
      // Compilers turn `export default` into `exports.default`, and leave the file's private functions global.
      move = playable(exported) ?? playable(exported?.default) ?? method(global);
      return report(typeof move === 'function' ? '"loaded"' : `{"exported":${sketch(exported)}}`);
    } catch (error) {
      return failed(error);
    }
  }

  /**
   * Gives the index of the bot's choice when there is nothing else to tell, or else a report.
   * @param {Int32Array} words
   * @param {string} text
   * @returns {number | string}
   */
  function turn(words, text) {
    let value;
    try {
      value = move(state(words, text));
    } catch (error) {
      return failed(error);
    }
    const choice = indexOfChoice(value);
    if (choice < 0) return report(returned(value));
    return log.pending === '' ? choice : report(`{"choice":${choice}}`);
  }

  return { ready, failed, turn };
};
