// A bot author's loop on the site.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { audit, button, MARKUP, newTab, start, stop, visit } from './support.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

const SETUP = '/play/ctf?west=still&east=still&seed=1&speed=fast';
const saying = (words) => `module.exports = ({ tick }) => { if (tick === 0) console.log('${words}'); return 'stay'; };`;
const editor = (page) => page.getByLabel('Or paste its source');
const kept = (page) => page.locator('.kept strong').allTextContents();

async function paste(page, source, action) {
  await editor(page).fill(source);
  await button(page, 'Check').click();
  await button(page, action).click();
}

/** Plays the set-up on show, and comes back to it. Gives what West's bot said. */
async function play(page) {
  await start(page);
  const said = await page.locator('.bot-notes .log').first().textContent();
  await stop(page);
  await page.getByRole('link', { name: 'New game' }).click();
  await page.locator('.kept').waitFor();
  return said;
}

test('a fix is what plays next, however it is put in', async (t) => {
  const page = await visit(t, arena, SETUP);
  await paste(page, saying('first'), 'Play it as West');
  assert.equal(await play(page), 'first');

  await page.getByLabel('Name').fill('my-bot');
  await editor(page).fill(saying('under the same name'));
  await page.reload();
  assert.equal(await play(page), 'under the same name');

  await paste(page, saying('without a name'), 'Replace my-bot');
  assert.equal(await play(page), 'without a name');

  const tab = await newTab(page, SETUP);
  await button(tab, 'Edit my-bot').click();
  assert.equal(await editor(tab).inputValue(), saying('without a name'));
  await paste(tab, saying('in another tab'), 'Replace my-bot');
  assert.equal(await play(page), 'in another tab');

  await editor(page).fill(saying('not seated'));
  await button(page, 'Start').click();
  await page.getByRole('dialog', { name: 'Start without my-bot-2?' }).waitFor();
  await button(page, 'Cancel').click();
  await page.getByLabel('Name').fill('my-bot');
  await editor(page).fill('module.exports = (;');
  await button(page, 'Start').click();
  await page.getByText('The new code of my-bot did not pass').waitFor();
});

test('no bot is lost to another, in one tab or two, and each can be downloaded and removed', async (t) => {
  const page = await visit(t, arena, SETUP);
  const tab = await newTab(page, SETUP);
  await paste(page, saying('1'), 'Play it as West');
  for (let bot = 2; bot <= 9; bot++) await paste(bot % 2 ? page : tab, saying(bot), 'Only keep it');
  await tab.locator('.kept li').nth(8).waitFor();
  assert.deepEqual(await kept(tab), await kept(page));
  assert.equal(await play(page), '1');
  await audit(page);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download my-bot-4').click()]);
  assert.deepEqual(
    [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')],
    ['my-bot-4.js', saying(4)],
  );
  await button(tab, 'Remove my-bot').click();
  await button(tab, 'Remove it').click();
  await page.getByText('It has been removed').waitFor();
  await button(page, 'Start').click();
  await page.getByRole('alert').filter({ hasText: 'my-bot has been removed' }).waitFor();
});

test('a browser that has no room for a bot says so, and leaves it in the editor', async (t) => {
  const page = await visit(t, arena, SETUP);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(key, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await paste(page, saying('homeless'), 'Play it as West');
  await page.getByText('my-bot was not kept').waitFor();
  assert.equal(await editor(page).inputValue(), saying('homeless'));
});

test('a broken bot gets a plain message, and a reply or a dropped file gives its code', async (t) => {
  const page = await visit(t, arena, SETUP);
  await editor(page).fill('// A comment\nmodule.exports = (;');
  await button(page, 'Check').click();
  assert.match(await page.getByRole('alert').textContent(), /my-bot does not load: .*my-bot\.js:2/);
  assert.equal(await button(page, 'Play it as West').count(), 0);

  const fence = '```';
  const reply = `<think>${fence}js\nmodule.exports = (;\n${fence}</think>Here:${fence}js\n${saying('replied')}${fence}Good luck!`;
  await paste(page, reply, 'Play it as West');
  assert.equal(await play(page), 'replied');

  const utf16 = [...Buffer.from(`\ufeff${saying('dropped')}`, 'utf16le')];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], 'my runner.js'));
    return transfer;
  }, utf16);
  await page.dispatchEvent('.drop', 'drop', { dataTransfer });
  await page.getByText('my-runner passed its check').waitFor();
  await button(page, 'Play it as West').click();
  await page.reload();
  assert.equal(await play(page), 'dropped');
});

test('a bot’s faults and its cut log show as it plays, to its owner alone', async (t) => {
  const page = await visit(t, arena, SETUP);
  const troubled = `module.exports = ({ tick }) => {
    console.log('secret '.repeat(140));
    if (tick > 4) throw new Error(${JSON.stringify(MARKUP)});
    return 'stay';
  };`;
  await paste(page, troubled, 'Play it as West');
  await start(page);
  const notes = page.getByRole('region', { name: 'Your bots' });
  await notes
    .locator('.fault', { hasText: MARKUP })
    .filter({ hasText: /exception × \d\d/ })
    .waitFor();
  await notes.getByText('has been cut').waitFor();
  await audit(page);

  const stranger = await visit(t, arena, 'about:blank');
  const heard = [];
  stranger.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(payload)));
  await stranger.goto(page.url());
  await stranger.locator('.viewer').waitFor();
  await stop(page);
  await stranger.getByText('The game was voided').waitFor();
  assert.ok(heard.length > 3 && !/secret|onerror/.test(heard.join()));

  await page.getByRole('tab', { name: /Inspect/ }).click();
  await page.locator('[data-seat=w1]').getByText('has been cut').waitFor();
});

test('a Python bot is dropped in, kept and played', async (t) => {
  const page = await visit(t, arena, SETUP);
  const source = "def move(state):\n    if state['tick'] == 0:\n        print('in Python')\n    return 'stay'\n";
  await page.locator('input[type=file]').setInputFiles(arena.write('snake.py', source));
  await button(page, 'Play it as West').click();
  await page.reload();
  assert.equal(await play(page), 'in Python');
});
