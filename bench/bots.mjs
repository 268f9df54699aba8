// Measures JavaScript bots at 4v4: the CPU time of the whole process and its children.
//
//   cargo build --release && node bench/bots.mjs [idle] [typed] [round-robin] [--games 8] [--repeat 1]
//
// `idle` and `typed` are each a `match`, beside bench/baseline.mjs. `round-robin` is one `tournament`, beside the bots' own
// time when fully warm (bench/warm.mjs). Both sides play the same games, one side after the other, and must reach the same
// results. `--binary PATH` and `--runtime NAME` choose what is measured.
import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';

const TEAM_SIZE = '4';
/** The slowest first, so that no core is left with it at the end. */
const WORKLOAD = ['stringy', 'lookahead', 'astar', 'mirror', 'typed', 'dice'];

/** @param {string} path */
const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** @param {string} name */
const fileOf = (name) => inRepository(`tests/data/bots/workload/${name}.js`);
const ENGINE = inRepository('crates/ctf/js/engine.js');

/** With the collector set as the sandbox sets it, which is the cheaper way. */
const WARM = [process.execPath, '--min-semi-space-size=16', '--single-threaded-gc', inRepository('bench/warm.mjs')];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    binary: { type: 'string', default: inRepository('target/release/tiltyard') },
    runtime: { type: 'string', default: 'node' },
    games: { type: 'string', default: '8' },
    repeat: { type: 'string', default: '1' },
  },
});

/**
 * Runs a command, and gives its lines of JSON and the CPU seconds of every process that it waited for.
 * @param {string[]} command
 */
async function measure(command) {
  const { stdout } = await promisify(execFile)('bash', ['-c', '"$@" && times', 'bash', ...command], {
    env: { ...process.env, LC_ALL: 'C' },
    maxBuffer: 1 << 28,
  });
  const lines = stdout.trim().split('\n');
  const [, children] = lines.splice(-2);
  const times = [...children.matchAll(/(\d+)m([\d.]+)s/g)].map(([, minutes, seconds]) => 60 * +minutes + +seconds);
  return { lines: lines.map((line) => JSON.parse(line)), seconds: times[0] + times[1] };
}

/**
 * What both sides must agree on. The baseline's agents have no names.
 * @param {{agents: object[]}} result
 */
const unnamed = (result) => ({ ...result, agents: result.agents.map((agent) => ({ ...agent, name: '' })) });

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** @param {...string} names */
async function besideBaseline(...names) {
  const [west, east] = names.map(fileOf);
  const given = [ENGINE, west, east, TEAM_SIZE, options.games];
  const flags = ['--size', TEAM_SIZE, '--seed', '1', '--games', options.games, '--runtime', options.runtime, '--json'];
  const baseline = await measure([process.execPath, inRepository('bench/baseline.mjs'), ...given]);
  const ours = await measure([options.binary, 'match', 'ctf', '--west', west, '--east', east, ...flags]);
  deepStrictEqual(
    ours.lines.map(({ result, faults }) => [unnamed(result), faults]),
    baseline.lines.map((result) => [unnamed(result), []]),
  );
  return { theirs: baseline.seconds, ours: ours.seconds };
}

/** @typedef {{seed: number, sides: {name: string, score: number}[]}} Game */

/** @returns {Promise<{seconds: number, games: Game[]}>} */
async function playTournament() {
  const data = mkdtempSync(join(tmpdir(), 'tiltyard-bench-'));
  const tiltyard = (/** @type {string[]} */ ...words) => measure([options.binary, ...words, '--json', '--data', data]);
  try {
    const flags = ['--size', TEAM_SIZE, '--rounds', String(Number(options.games) / 2), '--runtime', options.runtime];
    const { seconds } = await tiltyard('tournament', 'ctf', ...WORKLOAD.map(fileOf), ...flags);
    return { seconds, games: (await tiltyard('history', 'games', '1')).lines };
  } finally {
    rmSync(data, { recursive: true });
  }
}

/**
 * The seconds that two warm bots take for those of `games` that are between them.
 * @param {string[]} names
 * @param {Game[]} games
 */
async function playWarm(names, games) {
  const between = (/** @type {string[]} */ sides) =>
    games.filter((game) => game.sides.every(({ name }, side) => name === sides[side]));
  const [home, away] = [between(names), between(names.toReversed())];
  const seeds = home.map(({ seed }) => String(seed));
  const [{ seconds, scores }] = (await measure([...WARM, ENGINE, ...names.map(fileOf), TEAM_SIZE, ...seeds])).lines;
  const played = home.flatMap((game) => [game, ...away.filter(({ seed }) => seed === game.seed)]);
  deepStrictEqual(
    scores,
    played.map(({ sides }) => sides.map(({ score }) => score)),
  );
  return seconds;
}

async function besideWarmBots() {
  const { seconds, games } = await playTournament();
  const pairings = WORKLOAD.flatMap((first, index) => WORKLOAD.slice(index + 1).map((second) => [first, second]));
  let theirs = 0;
  // The tournament kept every core busy, so these do too.
  const work = async () => {
    for (let names = pairings.shift(); names; names = pairings.shift()) {
      const warm = await playWarm(names, games);
      theirs += warm;
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return { theirs, ours: seconds };
}

/** @type {Record<string, [rival: string, run: () => Promise<{theirs: number, ours: number}>]>} */
const SUITES = {
  idle: ['the baseline', () => besideBaseline('idle', 'idle')],
  typed: ['the baseline', () => besideBaseline('typed', 'dice')],
  'round-robin': ['the warm bots', besideWarmBots],
};

const suites = positionals.length > 0 ? positionals : ['idle', 'typed'];
if (!suites.every((suite) => Object.hasOwn(SUITES, suite))) {
  console.error(`The suites are: ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}
for (const suite of suites) {
  const [rival, run] = SUITES[suite];
  const runs = [];
  while (runs.length < Number(options.repeat)) runs.push(await run());
  const [theirs, ours] = [median(runs.map(({ theirs }) => theirs)), median(runs.map(({ ours }) => ours))];
  const ratio = ours < theirs ? `${(theirs / ours).toFixed(2)}x less` : `${(ours / theirs).toFixed(2)}x as much`;
  console.log(`${suite}: ${rival} ${theirs.toFixed(2)} s, Tiltyard ${ours.toFixed(2)} s, which is ${ratio}`);
}
