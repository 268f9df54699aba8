// Measures JavaScript bots beside bench/baseline.mjs: the CPU time of the whole process and its children, at 4v4.
//
//   cargo build --release && node bench/bots.mjs [idle] [typed] [round-robin] [--games 8] [--repeat 1] [--warm]
//
// Both sides play the same seeds, one after the other, and must reach the same results. `--warm` adds the bots' own time
// when fully warm (bench/warm.mjs). `--binary PATH` and `--runtime NAME` choose what is measured.
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const TEAM_SIZE = '4';
const WORKLOAD = ['astar', 'dice', 'lookahead', 'mirror', 'stringy', 'typed'];
/** @type {Record<string, string[][]>} */
const SUITES = {
  idle: [['idle', 'idle']],
  typed: [['typed', 'dice']],
  'round-robin': WORKLOAD.flatMap((west, index) => WORKLOAD.slice(index + 1).map((east) => [west, east])),
};

/** @param {string} path */
const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** With the collector set as the sandbox sets it, which is the cheaper way. */
const WARM = [process.execPath, '--min-semi-space-size=16', '--single-threaded-gc', inRepository('bench/warm.mjs')];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    binary: { type: 'string', default: inRepository('target/release/tiltyard') },
    runtime: { type: 'string', default: 'node' },
    games: { type: 'string', default: '8' },
    repeat: { type: 'string', default: '1' },
    warm: { type: 'boolean', default: false },
  },
});

/**
 * Runs a command, and gives its lines of JSON and the CPU seconds of every process that it waited for.
 * @param {string[]} command
 */
function measure(command) {
  const output = execFileSync('bash', ['-c', '"$@" && times', 'bash', ...command], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
    maxBuffer: 1 << 28,
  });
  const lines = output.trim().split('\n');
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

/**
 * The seconds that one pairing takes the baseline, Tiltyard and the warm bots.
 * @param {string[]} names
 */
function playPairing(names) {
  const [west, east] = names.map((name) => inRepository(`tests/data/bots/workload/${name}.js`));
  const given = [inRepository('crates/ctf/js/engine.js'), west, east, TEAM_SIZE, options.games];
  const flags = ['--size', TEAM_SIZE, '--seed', '1', '--games', options.games, '--runtime', options.runtime, '--json'];
  const runs = Array.from({ length: Number(options.repeat) }, () => {
    const baseline = measure([process.execPath, inRepository('bench/baseline.mjs'), ...given]);
    const ours = measure([options.binary, 'match', 'ctf', '--west', west, '--east', east, ...flags]);
    deepStrictEqual(
      ours.lines.map(({ result, faults }) => [unnamed(result), faults]),
      baseline.lines.map((result) => [unnamed(result), []]),
    );
    const warm = options.warm ? measure([...WARM, ...given]).lines[0] : NaN;
    return [baseline.seconds, ours.seconds, warm];
  });
  return [0, 1, 2].map((column) => median(runs.map((run) => run[column])));
}

/**
 * @param {string} work
 * @param {number[]} seconds
 */
function printRow(work, [baseline, ours, warm]) {
  const cells = [work, `${baseline.toFixed(2)} s`, `${ours.toFixed(2)} s`, `${(baseline / ours).toFixed(1)}x`];
  if (options.warm) cells.push(`${warm.toFixed(2)} s`, `${(ours / warm).toFixed(2)}x`);
  console.log(`| ${cells.join(' | ')} |`);
}

const suites = positionals.length > 0 ? positionals : ['idle', 'typed'];
if (!suites.every((suite) => Object.hasOwn(SUITES, suite))) {
  console.error(`The suites are: ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}
const columns = [
  'Work',
  'Baseline',
  'Tiltyard',
  'Faster by',
  ...(options.warm ? ['Warm bots', 'Tiltyard / warm'] : []),
];
console.log(`| ${columns.join(' | ')} |\n|${' --- |'.repeat(columns.length)}`);
for (const suite of suites) {
  let total = [0, 0, 0];
  for (const names of SUITES[suite]) {
    const seconds = playPairing(names);
    printRow(names.join(' v '), seconds);
    total = total.map((sum, column) => sum + seconds[column]);
  }
  if (SUITES[suite].length > 1) printRow(suite, total);
}
