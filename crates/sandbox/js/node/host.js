// The main program of a Node child: it serves the pipe protocol of src/wire.rs, with one context for each seat.
// It never returns to the event loop, so nothing of a bot's can run between requests.
const { readSync, writeSync } = require('node:fs');
const Realm = require('./realm.js');
const { compile, compileAsFunction, run } = require('./script.js');

/** @typedef {import('node:vm').Script} Script */
/** @typedef {ReturnType<typeof import('../prelude/seat.js')>} Seat */

const START = 0;
const LOAD = 1;
const REPORT = -1;
const SLICE_MS = 2;
const HEADER_WORDS = 2;
const MAX_SEATS = 16;

/** Runs promise callbacks until none is left. @type {() => void} */
const drainJobs = Reflect.get(process, '_tickCallback').bind(process);
const now = () => process.uptime() * 1000;

let bytes = Buffer.alloc(1 << 16);
let header = new Int32Array(bytes.buffer);
let words = header.subarray(HEADER_WORDS + 2);
const reply = new Int32Array(HEADER_WORDS + 2 * MAX_SEATS);

/** @type {{fileName: string, source: string, prelude: string}} */
let program;
/** @type {Script} */
let prelude;
/** @type {Script | undefined} */
let script;
/** Null if the bot cannot be run as a function. @type {Script | null | undefined} */
let asFunction;
/** Contexts that are ready for another game. @type {Realm[]} */
const spare = [];
/** @type {Realm[]} */
let used = [];
/** @type {Seat[]} */
let seats = [];

/** Reads one request into `bytes`, and gives its text. */
function receive() {
  let filled = 0;
  let size = HEADER_WORDS * 4;
  while (filled < size) {
    const count = readSync(0, bytes, filled, bytes.length - filled, null);
    if (count === 0) process.exit(0);
    filled += count;
    if (filled >= HEADER_WORDS * 4) size = (HEADER_WORDS + header[0]) * 4 + header[1];
    if (size > bytes.length) grow(size);
  }
  return header[1] === 0 ? '' : bytes.toString('utf8', size - header[1], size);
}

/** @param {number} size */
function grow(size) {
  const larger = Buffer.alloc(size * 4);
  bytes.copy(larger);
  bytes = larger;
  header = new Int32Array(bytes.buffer);
  words = header.subarray(HEADER_WORDS + 2);
}

/**
 * @param {number} count How many words of `reply` to send.
 * @param {string} text
 */
function send(count, text) {
  const size = (HEADER_WORDS + count) * 4;
  reply[0] = count;
  reply[1] = text === '' ? 0 : Buffer.byteLength(text);
  if (text === '') {
    writeSync(1, reply, 0, size);
    return;
  }
  const message = Buffer.concat([Buffer.from(reply.buffer, 0, size), Buffer.from(text)]);
  for (let sent = 0; sent < message.length; ) sent += writeSync(1, message, sent);
}

/**
 * The report for a file that does not parse. Node starts the error's stack with `FILE:LINE`.
 * @param {Error} error
 */
function unparsable({ name, message, stack = '' }) {
  const thrown = { name, message: message.slice(0, 500).toWellFormed(), stack: `    at ${stack.split('\n', 1)[0]}` };
  return JSON.stringify({ outcome: { thrown } });
}

/**
 * @param {number} index
 * @param {string} setup
 */
function load(index, setup) {
  try {
    script ??= compile(program.source, program.fileName);
  } catch (error) {
    return unparsable(/** @type {Error} */ (error));
  }
  const realm = spare.pop() ?? new Realm(prelude);
  const seat = realm.createSeat(setup, words[0], now);
  used.push(realm);
  seats[index] = seat;
  if (asFunction === undefined) asFunction = compileAsFunction(program.source, program.fileName, realm.global) ?? null;
  try {
    if (asFunction) realm.runAsFunction(asFunction);
    else run(script, realm.global);
  } catch (error) {
    return seat.failed(error);
  }
  return seat.ready();
}

/**
 * Serves the seats that the request names, in order, until they are done or the slice is spent.
 * @param {string} text
 */
function serve(text) {
  const started = now();
  let count = 0;
  let reports = '';
  let clock = started;
  for (let index = 0, rest = header[HEADER_WORDS + 1]; rest !== 0 && clock - started < SLICE_MS; index++, rest >>= 1) {
    if ((rest & 1) === 0) continue;
    const answer = header[HEADER_WORDS] === LOAD ? load(index, text) : seats[index].turn(words, text);
    drainJobs();
    const before = clock;
    clock = now();
    reply[HEADER_WORDS + count++] = (clock - before) * 1000;
    reply[HEADER_WORDS + count++] = typeof answer === 'number' ? answer : REPORT;
    if (typeof answer !== 'number') reports += `${answer}\n`;
  }
  send(count, reports);
}

/** @param {string} text The program, or nothing if this process has it already. */
function start(text) {
  spare.push(...used.filter((realm) => realm.recycle()).reverse());
  used = [];
  seats = [];
  if (text !== '') {
    program = JSON.parse(text);
    prelude = compile(program.prelude, 'tiltyard');
  }
  send(0, '');
}

// A bot can overflow the stack inside Node's own hooks and catch this realm's RangeError. Make that a dead end.
Reflect.deleteProperty(RangeError.prototype, 'constructor');
Object.freeze(Object.setPrototypeOf(RangeError.prototype, null));

send(0, '');
for (;;) {
  const text = receive();
  if (header[HEADER_WORDS] === START) start(text);
  else serve(text);
}
