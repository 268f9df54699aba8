// The JavaScript side of the `adjudicator` benchmark. Its arguments are the conformance boards and the seconds in a round.
// Each line of input names a method of a board, and is answered with that method's calls a second of CPU time.
const { readFileSync } = require('node:fs');
const { createInterface } = require('node:readline');
const map = require('../assets/old-ring.json');

const { create } = /** @type {Engine} */ (require(require.resolve('../js/engine.js')));
const [file, seconds] = process.argv.slice(2);
const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
/** @type {{board: Board, orders: Order[]}[]} */
const cases = lines
  .map((line) => JSON.parse(line))
  .map(({ units, orders }) => ({ board: create({ map, units }), orders }));

/** It counts the compiler's and the collector's threads too. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Every answer is kept, so that V8 cannot leave out the work. @type {unknown[]} */
const answers = [];

createInterface({ input: process.stdin }).on('line', (method) => {
  const started = cpuSeconds();
  let calls = 0;
  while (cpuSeconds() - started < Number(seconds)) {
    cases.forEach(({ board, orders }, index) => {
      answers[index] = method === 'play' ? board.play(orders) : board.adjudicate(orders);
    });
    calls += cases.length;
  }
  console.log(calls / (cpuSeconds() - started));
});
