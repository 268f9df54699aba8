// The floor for bench/bots.mjs: the CPU seconds that two bots spend in their own code once V8 has compiled it.
//
//   node warm.mjs ENGINE.js FIRST.js SECOND.js SIZE SEED...
//
// Each seed is played from both sides, with every seat in this one realm, and with no sandbox and no log. The games are
// played twice, and only the bots' calls in the second pass are timed. It prints the seconds and each game's captures.
import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';

const [engineFile, first, second, size, ...seeds] = process.argv.slice(2);

/**
 * A file as a function of the globals that differ between seats.
 * @param {string} file
 */
function compile(file) {
  const names = ['module', 'exports', 'self', 'console', 'FlagEngine'];
  const run = compileFunction(readFileSync(file, 'utf8'), names, { filename: file });
  return (/** @type {unknown} */ engine) => {
    /** @type {any} */
    const self = { module: { exports: {} } };
    run(self.module, self.module.exports, self, { log() {} }, engine);
    return self;
  };
}

const FlagEngine = compile(engineFile)(undefined).module.exports;
const rivals = [first, second].map(compile);
const teams = /** @type {const} */ (['west', 'east']);
const seats = teams.flatMap((team) => Array.from({ length: +size }, (_, i) => ({ id: `${team[0]}${i + 1}`, team })));

let random = Math.random;
Math.random = () => random();
let micros = 0;

/**
 * @template T
 * @param {() => number} generator
 * @param {() => T} work
 */
function timed(generator, work) {
  random = generator;
  const before = process.cpuUsage();
  const value = work();
  const { user, system } = process.cpuUsage(before);
  micros += user + system;
  return value;
}

/**
 * @param {number} seed
 * @param {typeof rivals} sides West's first.
 */
function play(seed, [west, east]) {
  const loaders = { west, east };
  const game = FlagEngine.create(seats, { seed });
  const bots = seats.map(({ id, team }, index) => {
    const generator = FlagEngine.rng((seed + Math.imul(index + 1, 0x9e3779b9)) ^ 0x9e3779b9);
    const self = timed(generator, () => loaders[team](FlagEngine));
    const bot = self.module.exports;
    return { id, generator, move: typeof bot === 'function' ? bot : (bot.move?.bind(bot) ?? self.move) };
  });
  while (!game.finished()) {
    /** @type {Record<string, string>} */
    const moves = {};
    for (const { id, generator, move } of bots) {
      const state = game.botState(id);
      if (!state.you.jailed && state.you.respawnIn === 0) moves[id] = timed(generator, () => move(state));
    }
    game.step(moves);
  }
  const { score } = game.botState('w1');
  return [score.west, score.east];
}

const playAll = () => seeds.flatMap((seed) => [play(+seed, rivals), play(+seed, rivals.toReversed())]);
playAll();
micros = 0;
const scores = playAll();
console.log(JSON.stringify({ seconds: micros / 1e6, scores }));
