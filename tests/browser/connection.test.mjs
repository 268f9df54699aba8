// Staying connected: many tabs, a connection that dies without a word, and an outage that ends.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { button, newTab, place, start, stop, tickOf, UNREACHABLE, untilAt, untilTick, visit, xOf } from './support.mjs';
import { layCable } from './wires.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

const SETUP = '/play/ctf?west=@person&east=still&seed=1&speed=slow';
const [WEST, EAST] = [-1, 1];

/** As `untilAt`, for a cell that `w1` only passes, and may have left between two looks. */
function untilReached(page, x, heading) {
  const hasReached = ([x, heading]) => {
    const [now, y] = document.querySelector('.agent[data-id=w1] .agent-place').textContent.split(', ').map(Number);
    return y === 10 && (now - x) * heading >= 0;
  };
  return page.waitForFunction(hasReached, [x, heading]);
}

/** Where `w1` next stands for three ticks. */
async function restingPlace(page) {
  for (;;) {
    const x = await xOf(page, 'w1');
    await untilTick(page, (await tickOf(page)) + 3);
    if (x === (await xOf(page, 'w1'))) return x;
  }
}

test('ten tabs stay live, and the last still steers and loads pages', async (t) => {
  const tabs = [await visit(t, arena, SETUP, { viewport: { width: 700, height: 560 } })];
  await start(tabs[0]);
  while (tabs.length < 10) tabs.push(await newTab(tabs[0], tabs[0].url()));
  await tabs[9].locator('.steering').waitFor();
  await tabs[9].keyboard.down('a');
  for (const tab of tabs) await untilAt(tab, 'w1', 0);
  await (await newTab(tabs[0], '/matches')).locator('.result').waitFor();
  await stop(tabs[9]);
  for (const tab of tabs) await tab.getByText('The game was voided').waitFor();
});

test('a silent cut stops the player, is shown, and heals', async (t) => {
  const cable = await layCable(arena.url);
  t.after(cable.close);
  const page = await visit(t, arena, cable.url + SETUP, { tolerated: UNREACHABLE });
  await start(page);
  const home = await newTab(page, cable.url);
  await home.locator('.live-card').waitFor();
  const witness = await visit(t, arena, new URL(page.url()).pathname);
  await place(witness, 'w1').waitFor();
  await page.keyboard.down('d');
  await untilReached(witness, 4, EAST);

  cable.cut();
  const cutAt = Date.now();
  await page.keyboard.up('d');
  const notices = [page.getByText('The connection to the server was lost'), home.getByText('cannot be reached')];
  await Promise.all(notices.map((notice) => notice.waitFor()));
  t.diagnostic(`both pages showed the cut after ${Date.now() - cutAt} ms`);
  const rested = await xOf(witness, 'w1');
  assert.ok(rested < 16, `the player ran on to ${rested}`);

  cable.mend();
  await Promise.all(notices.map((notice) => notice.waitFor({ state: 'detached' })));
  await untilTick(page, await tickOf(witness));
  await page.keyboard.down('a');
  await untilReached(witness, rested - 1, WEST);
  await stop(page);
});

test('a key whose release goes to a menu or another window is let go', async (t) => {
  const page = await visit(t, arena, SETUP.replace('slow', 'normal'));
  await start(page);
  await untilAt(page, 'w1', 3);
  for (const event of ['contextmenu', 'blur']) {
    const from = await xOf(page, 'w1');
    await page.keyboard.down('d');
    await untilReached(page, from + 1, EAST);
    await page.evaluate((event) => dispatchEvent(new Event(event)), event);
    const rested = await restingPlace(page);
    assert.ok(rested < 16, `after ${event}, the player ran on to ${rested}`);
  }
  await stop(page);
});

test('no notice of an outage outlives it', async (t) => {
  const home = await visit(t, arena, '/');
  const setup = await newTab(home, '/play/ctf');
  await Promise.all([home.locator('.invitation .map').waitFor(), setup.locator('.preview canvas').waitFor()]);
  await arena.kill();
  await button(home, 'Watch a game').first().click();
  await button(setup, 'Draw').click();
  await button(setup, 'Start').click();
  const notices = [home, setup].map((page) => page.getByText('The server cannot be reached'));
  for (const notice of notices) await notice.nth(1).waitFor();
  await arena.serve();
  for (const notice of notices) await notice.first().waitFor({ state: 'detached' });
  await setup.locator('.preview canvas').waitFor();
});
