// How fast the replay viewer opens and scrubs a 1,200-tick 4v4 game, in Chromium against the real server.
//
//     TILTYARD_BIN=target/release/tiltyard node bench/viewer.mjs [OTHER_BINARY]
//
// With another binary, such as an earlier release, the two take turns to be opened.

/// <reference lib="dom" />

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Arena } from '../tests/browser/arena.mjs';

const TICKS = 1200;
const OPENINGS = 15;
const SCRUBBED_FRAMES = 600;

/** @typedef {import('playwright-core').Page} Page */

/**
 * @param {number[]} values
 * @param {number} share
 */
function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

/**
 * A game that runs to the tick limit, with as many events as house bots make.
 * @param {Arena} arena
 */
async function playGame(arena) {
  const seats = [...Array(4).fill({ player: 'squad' }), ...Array(4).fill({ player: 'rusher' })];
  const options = { max_ticks: TICKS, captures_to_win: 1000 };
  const [id] = (await arena.api('/api/exhibitions', { game: 'ctf', seats, options, seed: 7, pace_ms: 0 })).matches;
  while ((await arena.api(`/api/matches/${id}`)).status !== 'finished') await sleep(200);
  const timeline = await arena.api(`/api/site/replays/${id}/timeline`);
  assert.equal(timeline.frames.length, TICKS + 1);
  const size = Math.round(JSON.stringify(timeline).length / 1000);
  console.log(`${TICKS} ticks, 4 v 4, ${timeline.events.length} events, ${size} KB of JSON`);
  return id;
}

/** Runs in the page: notes the time from the start of navigation until the frame with the board has been drawn. */
function noteOpening() {
  Reflect.set(
    window,
    'opened',
    new Promise((resolve) => {
      const check = () => {
        const painted = (document.querySelector('canvas')?.width ?? 0) > 300;
        if (painted) resolve(performance.now());
        else requestAnimationFrame(check);
      };
      check();
    }),
  );
}

/**
 * @param {Arena} arena
 * @param {string} address
 * @returns {Promise<number>}
 */
async function timeOpening(arena, address) {
  // A new context has an empty cache. The pause lets its process finish starting.
  const page = await arena.newPage();
  await page.addInitScript(noteOpening);
  await sleep(500);
  await page.goto(`${address}#t=0`, { waitUntil: 'commit' });
  const time = await page.evaluate(() => Reflect.get(window, 'opened'));
  await page.context().close();
  return time;
}

/**
 * @param {string} label
 * @param {Arena[]} arenas
 * @param {string[]} addresses One for each arena.
 */
async function compareOpenings(label, arenas, addresses) {
  const times = arenas.map(() => /** @type {number[]} */ ([]));
  for (let run = 0; run < OPENINGS; run++) {
    for (const [index, arena] of arenas.entries()) times[index].push(await timeOpening(arena, addresses[index]));
  }
  const [own, other] = times.map((each) => quantile(each, 0.5));
  const beside = other ? `, which is ${((100 * own) / other).toFixed(0)}% of the other's ${other.toFixed(0)} ms` : '';
  console.log(`opens ${label}: median ${own.toFixed(0)} ms of ${OPENINGS}${beside}`);
}

/**
 * Plays a game, and gives the addresses of its page and of its export.
 * @param {Arena} arena
 */
async function prepare(arena) {
  await arena.open();
  const id = await playGame(arena);
  arena.write('game.json', JSON.stringify(await arena.api(`/api/matches/${id}/replay`)));
  await arena.cli('replay', 'export', 'game.json', 'game.html');
  return { served: `/matches/${id}`, exported: pathToFileURL(join(arena.folder, 'game.html')).href };
}

/**
 * Runs in the page: moves the scrubber once a frame, back and forth over the game, and gives each frame's length.
 * @param {{frames: number, stride: number}} sweep
 */
async function scrub({ frames, stride }) {
  const range = document.querySelector('input');
  if (!range) throw new Error('there is no scrubber');
  const last = Number(range.max);
  const times = [await new Promise(requestAnimationFrame)];
  for (let frame = 1; frame <= frames; frame++) {
    range.valueAsNumber = Math.abs(((frame * stride) % (2 * last)) - last);
    range.dispatchEvent(new Event('input'));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

/**
 * @param {Page} page
 * @param {string} label
 * @param {number} stride Ticks a frame.
 */
async function timeScrubbing(page, label, stride) {
  const lengths = await page.evaluate(scrub, { frames: SCRUBBED_FRAMES, stride });
  const rate = (1000 * lengths.length) / lengths.reduce((sum, length) => sum + length);
  const late = lengths.filter((length) => length > 25).length;
  console.log(`scrubs ${label}: ${rate.toFixed(1)} frames a second, ${late} of ${lengths.length} late`);
}

const arenas = [new Arena(), ...process.argv.slice(2, 3).map((binary) => new Arena(binary))];
try {
  const games = await Promise.all(arenas.map(prepare));
  const [served, exported] = [games.map((game) => game.served), games.map((game) => game.exported)];
  await compareOpenings('from the server', arenas, served);
  await compareOpenings('from an export', arenas, exported);

  const page = await arenas[0].newPage();
  await page.goto(`${served[0]}#t=0`);
  await page.locator('canvas').waitFor();
  await sleep(500);
  await timeScrubbing(page, '4 ticks a frame', 4);
  await timeScrubbing(page, '37 ticks a frame', 37);
  await page.getByRole('tab', { name: /Inspect/ }).click();
  await timeScrubbing(page, '4 ticks a frame, with the inspector open', 4);
} finally {
  await Promise.all(arenas.map((arena) => arena.close()));
}
