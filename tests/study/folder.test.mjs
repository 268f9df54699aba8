// A study's folder as its readers meet it: in a browser straight from the disk, and in pandas.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { findChromium } from '../browser/arena.mjs';

const NAME = '<img src=x onerror=alert(1)> $\\frac$ with a name that is far too long for a phone';
const STUDY = `
game = "diplomacy"
rounds = 1
options = { map = "wheel", years = 2, negotiation_rounds = 1, promises = true }
players = [{ name = '${NAME}', player = "peaceful.js" }, { player = "greedy" }]
`;
const PEACEFUL = `module.exports = ({ visible_state: { phase } }) =>
  phase === 'orders' ? { action: 'orders', orders: [] } : { action: 'broadcast', message: 'Peace.', promises: [{ kind: 'peace' }] };`;

const folder = mkdtempSync(join(tmpdir(), 'tiltyard-study-'));
const run = (program, ...words) => promisify(execFile)(program, words, { cwd: folder });

before(async () => {
  writeFileSync(join(folder, 'trust.toml'), STUDY);
  writeFileSync(join(folder, 'peaceful.js'), PEACEFUL);
  await run(resolve(process.env.TILTYARD_BIN ?? 'target/debug/tiltyard'), 'study', 'trust.toml', '--data', 'store');
});
after(() => rmSync(folder, { recursive: true, force: true }));

test('the site fits a phone, keeps names as text, and leads to a replay and back', async (t) => {
  const browser = await chromium.launch({ executablePath: findChromium() });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  const problems = [];
  for (const event of ['pageerror', 'requestfailed', 'dialog']) page.on(event, (what) => problems.push(what));

  await page.goto(pathToFileURL(join(folder, 'trust/index.html')).href);
  await page.getByRole('heading', { name: 'Who kept their word' }).waitFor();
  assert.equal(await page.getByRole('rowheader', { name: NAME, exact: true }).count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.getByRole('link', { name: 'Game 1' }).click();
  await page.locator('.map').waitFor();
  await page.getByRole('link', { name: 'Standings' }).click();
  await page.getByRole('heading', { name: 'trust' }).waitFor();
  assert.deepEqual(problems, []);
});

test('the example draws a figure from the data', async () => {
  await run('python3', resolve('examples/figure.py'), 'trust/data', 'figure.svg');
  assert.match(readFileSync(join(folder, 'figure.svg'), 'utf8'), /Mean centres.*Promises broken/s);
});
