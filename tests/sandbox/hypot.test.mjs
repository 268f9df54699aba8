// A bot's `Math.hypot` is ours on Node, and one wrong bit could change a game.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isExact } from '../../crates/sandbox/js/node/hypot.js';
import Realm from '../../crates/sandbox/js/node/realm.js';
import scripts from '../../crates/sandbox/js/node/script.js';

const { hypot } = new Realm(scripts.compile('', 'prelude')).global.Math;

test('a context has the replacement, which looks like the built-in', () => {
  assert.doesNotMatch(`${hypot}`, /native code/);
  assert.deepEqual([hypot.name, hypot.length, 'prototype' in hypot], ['hypot', 2, false]);
});

test('it gives the same bits for distances on a field, and for numbers of every size', () => {
  const agree = (x, y) => Object.is(hypot(x, y), Math.hypot(x, y)) || assert.fail(`hypot(${x}, ${y})`);
  for (let x = -201; x <= 201; x++) for (let y = -201; y <= 201; y++) agree(x, y);

  const words = new Uint32Array(4);
  const numbers = new Float64Array(words.buffer);
  let state = 1;
  const draw = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state;
  };
  for (let round = 0; round < 100_000; round++) {
    words.set([draw(), draw(), draw(), draw()]);
    agree(numbers[0], numbers[1]);
    agree(numbers[0], (numbers[0] * draw()) / 2 ** 31);
  }
});

test('and for any other arguments', () => {
  const odd = [0, -0, 3, NaN, Infinity, -Infinity, Number.MIN_VALUE, Number.MAX_VALUE, null, undefined, '4', [5]];
  const calls = [[], ...odd.flatMap((x) => [[x], ...odd.flatMap((y) => [[x, y], ...odd.map((z) => [x, y, z])])])];
  for (const given of calls) assert.equal(hypot(...given), Math.hypot(...given), `hypot(${given})`);
  assert.throws(() => hypot(1n, 1), { name: 'TypeError' });
});

test('another way of rounding would be noticed', () => {
  assert.equal(
    isExact((x, y) => Math.sqrt(x * x + y * y)),
    false,
  );
});
