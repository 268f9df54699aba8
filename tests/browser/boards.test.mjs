// Zoom and pan, and a map that needs them.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { audit, button, PHONE, spotOf, start, touch, visit } from './support.mjs';

const arena = new Arena();
const NAMES = 'Amber Birch Cedar Dover Elder Fenny Gorse Heath'.split(' ');
const KINDS = 'Cross Marsh Haven Ridge Ford Wood'.split(' ');

/** Eight by six regions, with ids that are also plain words. */
function largeMap() {
  const idAt = (x, y) => (x === 1 && y === 0 ? 'with' : `r${x}${y}`);
  const homes = {
    '00': 'Red',
    10: 'Red',
    60: 'Blue',
    70: 'Blue',
    '05': 'Green',
    15: 'Green',
    65: 'Yellow',
    75: 'Yellow',
    32: 'Violet',
    42: 'Violet',
  };
  const regions = NAMES.flatMap((name, x) =>
    KINDS.map((kind, y) => {
      const around = [
        [x - 1, y],
        [x + 1, y],
        [x, y - 1],
        [x, y + 1],
      ].filter(([x, y]) => NAMES[x] && KINDS[y]);
      const home = homes[`${x}${y}`] ?? null;
      return {
        id: idAt(x, y),
        name: `${name} ${kind}`,
        centre: home !== null || (x + y) % 2 === 0,
        home,
        adj: around.map(([x, y]) => idAt(x, y)),
      };
    }),
  );
  return JSON.stringify({ id: 'shires', name: 'The Shires', regions });
}

before(async () => {
  const diplomacy = [
    'diplomacy',
    ...Array(5).fill('greedy'),
    '--map',
    arena.write('shires.json', largeMap()),
    '--years',
    6,
  ];
  const ctf = ['ctf', '--west', 'rusher', '--east', 'guard', '--max-ticks', 1200, '--captures-to-win', 99];
  await Promise.all([
    arena.open(),
    arena.cli('match', ...diplomacy, '--seed', 1, '--replay', 'diplomacy.json'),
    arena.cli('match', ...ctf, '--seed', 1, '--replay', 'ctf.json'),
  ]);
});
after(() => arena.close());

async function openFile(t, name, options) {
  const page = await visit(t, arena, '/replay#t=100', options);
  await page.locator('input[type=file]').setInputFiles(join(arena.folder, name));
  await page.locator('.lens').waitFor();
  return page;
}

const viewOf = (page) =>
  page.locator('.lens').evaluate((lens) => ({
    zoom: Math.round((100 * lens.scrollWidth) / lens.clientWidth) / 100,
    left: Math.round(lens.scrollLeft),
  }));

async function middleOf(page) {
  const { x, y, width, height } = await page.locator('.lens').boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

for (const game of ['ctf', 'diplomacy']) {
  test(`${game} zooms and pans by mouse and keys`, async (t) => {
    const page = await openFile(t, `${game}.json`);
    const { x, y } = await middleOf(page);
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -120);
    await page.locator('.lens.zoomed').waitFor();
    await page.keyboard.press('+');
    const near = await viewOf(page);
    assert.equal(near.zoom, 2.25);
    await page.mouse.down();
    await page.mouse.move(x - 100, y);
    await page.mouse.up();
    assert.equal((await viewOf(page)).left, near.left + 100);
    await page.keyboard.press('j');
    assert.ok((await viewOf(page)).left < near.left + 100);
    await audit(page);
    await button(page, /^Show the whole board/).click();
    assert.deepEqual(await viewOf(page), { zoom: 1, left: 0 });
  });

  test(`${game} zooms and pans by touch`, async (t) => {
    const page = await openFile(t, `${game}.json`, PHONE);
    const { x, y } = await middleOf(page);
    await touch(
      page,
      [20, 30, 45, 60].map((reach) => [
        { x: x - reach, y },
        { x: x + reach, y },
      ]),
    );
    const near = await viewOf(page);
    assert.ok(
      near.zoom > 2.5 && (await page.evaluate(() => visualViewport.scale)) === 1,
      `the board alone grew, ${near.zoom} times`,
    );
    await touch(
      page,
      [0, 30, 60].map((way) => [{ x: x - way, y }]),
    );
    assert.ok(Math.abs((await viewOf(page)).left - near.left - 60) <= 2);
  });
}

test('no two names overlap on a map of 48 regions, and reasons call regions by name', async (t) => {
  for (const options of [{}, PHONE]) {
    const page = await openFile(t, 'diplomacy.json', options);
    const overlaps = await page.locator('.town text').evaluateAll((labels) => {
      const boxes = labels.map((label) => ({ name: label.textContent, box: label.getBoundingClientRect() }));
      const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes.flatMap((a, index) =>
        boxes
          .slice(0, index)
          .filter((b) => meet(a.box, b.box))
          .map((b) => `${a.name} and ${b.name}`),
      );
    });
    assert.deepEqual(overlaps, []);
    const reasons = (
      await page.locator('.verdict').evaluateAll((marks) => marks.map(({ ariaLabel }) => ariaLabel))
    ).join('\n');
    assert.match(reasons, /ok: it entered [A-Z]\w+ [A-Z]/);
    assert.doesNotMatch(reasons, /\br\d\d\b/);
  }
});

test('dragging a zoomed map gives no order, and clicking it still does', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy?speed=instant&rounds=1');
  await start(page);
  await button(page, 'Pass').click();
  await button(page, 'Seal orders').waitFor();
  const { x, y } = await spotOf(page, 'Rhodes');
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -120);
  await page.locator('.lens.zoomed').waitFor();
  await page.mouse.down();
  await page.mouse.move(x + 20, y);
  await page.mouse.up();
  assert.equal(await page.locator('.chosen').count(), 0);
  await page.mouse.click(x + 20, y);
  assert.equal(await page.locator('.chosen').getAttribute('data-region'), 'RHO');
});

test('ticks of four digits stay on one line', async (t) => {
  for (const options of [{}, PHONE]) {
    const page = await openFile(t, 'ctf.json', options);
    await page.getByRole('slider').press('End');
    assert.match(await page.locator('.ticker-when').first().textContent(), /^\d{4}$/);
    const lines = await page.locator('.ticker-when, .position, .score-clock > :first-child').evaluateAll((all) =>
      all.map((element) => {
        const range = new Range();
        range.selectNodeContents(element);
        return Math.round(
          range.getBoundingClientRect().height / Number.parseFloat(getComputedStyle(element).lineHeight),
        );
      }),
    );
    assert.deepEqual([...new Set(lines)], [1]);
  }
});

test('a GIF draws different Chinese names differently', async () => {
  const gifs = [];
  for (const name of ['小明', '大华']) {
    const bot = arena.write(`${name}.js`, "module.exports = () => 'stay';");
    await arena.cli(
      'match',
      'ctf',
      '--west',
      bot,
      '--east',
      'still',
      '--seed',
      1,
      '--max-ticks',
      1,
      '--replay',
      'named.json',
    );
    await arena.cli('replay', 'export', 'named.json', 'named.gif');
    gifs.push(readFileSync(join(arena.folder, 'named.gif')));
  }
  assert.ok(!gifs[0].equals(gifs[1]));
});
