// No bot can tell whether its context was reused, so only a test from outside can show that it ever is.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Realm from '../../crates/sandbox/js/node/realm.js';
import scripts from '../../crates/sandbox/js/node/script.js';

const PRELUDE = scripts.compile(
  `() => {
    self = globalThis;
    module = { exports: (exports = {}) };
    FlagEngine = { DIRS: { up: [0, -1] }, rng: () => Math.random };
    Math.random = () => 0.5;
    Object.getPrototypeOf(globalThis).params = {};
    Object.getPrototypeOf(globalThis).DiplomacyEngine = {};
  }`,
  'prelude',
);

/** For each of three games in one context, whether it could be used again. */
function reuse(source) {
  const realm = new Realm(PRELUDE);
  let script;
  return [1, 2, 3].map(() => {
    realm.createSeat();
    script ??= scripts.compileAsFunction(source, 'bot.js', realm.global);
    realm.runAsFunction(script);
    return realm.recycle();
  });
}

test('ordinary bots leave a context fit for the next game', () => {
  for (const name of ['astar', 'dice', 'idle', 'lookahead', 'mirror', 'stringy', 'typed']) {
    const source = readFileSync(new URL(`../data/bots/workload/${name}.js`, import.meta.url), 'utf8');
    assert.deepEqual(reuse(source), [true, true, true], name);
  }
  assert.deepEqual(reuse('function move() {} implicit = new Error().stack; self.memory = {};'), [true, true, true]);
});

test('so does one with a variable of an inherited name', () => {
  assert.deepEqual(reuse('var DiplomacyEngine = {}, params = 1;'), [true, true, true]);
});

test('a bot that changes a built-in does not', () => {
  assert.deepEqual(reuse('Array.prototype.last = function () {};'), [false, false, false]);
});
