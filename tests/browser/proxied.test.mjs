// The main paths in each browser, on a public server behind nginx with TLS.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Arena } from './arena.mjs';
import { button, linkFor, start, stop, takeSeat, untilAt, untilTick, visit } from './support.mjs';
import { freePort, startProxy } from './wires.mjs';

for (const browser of ['chromium', 'firefox']) {
  test(`in ${browser}`, async (t) => {
    const [arena, port] = [new Arena(), await freePort()];
    await arena.open(browser, '--public-host', `localhost:${port}`);
    const stopProxy = await startProxy(arena, port);
    t.after(() => stopProxy().then(() => arena.close()));
    const site = `https://localhost:${port}`;
    const open = (t, address) =>
      visit(t, arena, address, { ignoreHTTPSErrors: true, tolerated: /status of 502|WebSocket/ });
    const asOperator = async (t, path) => {
      const page = await open(t, site + path + new URL(arena.operatorLink).hash);
      await page.locator('.settings').waitFor();
      return page;
    };

    await t.test('a visitor is offered only what needs no key, in the colours of either theme', async (t) => {
      const page = await open(t, site);
      await page.getByRole('link', { name: 'See the games' }).first().waitFor();
      assert.equal(await button(page, 'Watch a game').count(), 0);
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await background(), 'rgb(246, 241, 230)');
      await button(page, 'Switch between light and dark').click();
      assert.equal(await background(), 'rgb(15, 18, 27)');
    });

    await t.test(
      'a person steers against a pasted bot, through a restart, and then steps through the replay',
      async (t) => {
        const page = await asOperator(t, '/play/ctf?west=@person&east=still&seed=1&speed=fast');
        await page.getByLabel('Or paste its source').fill("module.exports = () => 'right';");
        await button(page, 'Check').click();
        await button(page, 'Play it as East').click();
        await start(page);
        await page.keyboard.down('a');
        await Promise.all([untilAt(page, 'w1', 0), untilAt(page, 'e1', 32)]);
        await page.keyboard.up('a');

        await arena.kill();
        const lost = page.getByText('The connection to the server was lost');
        await lost.waitFor();
        await arena.serve('--public-host', `localhost:${port}`);
        await lost.waitFor({ state: 'detached' });
        await stop(page);

        await page.getByRole('slider').fill('0');
        await button(page, /^Step forward/).click();
        await page.keyboard.press('ArrowRight');
        await page.locator('.position', { hasText: /^Tick 2$/ }).waitFor();
        await page.keyboard.press('Space');
        await untilTick(page, 5);
      },
    );

    await t.test('a guest without any key plays Diplomacy to its end', async (t) => {
      const host = await asOperator(
        t,
        '/play/diplomacy?seats=@person,@guest,greedy,greedy,greedy&speed=instant&years=3&rounds=1',
      );
      await button(host, 'Get the invitations').click();
      const guest = await open(t, await linkFor(host, 'Blue'));
      await takeSeat(guest, 'Ada');
      await host.getByText('Arrived').waitFor();
      await button(host, 'Start the game').click();
      for (let turn = 0; turn < 6; turn++) {
        for (const page of [host, guest]) await button(page, turn % 2 ? 'Seal orders' : 'Pass').click();
      }
      await guest.locator('.payouts', { hasText: 'Ada' }).waitFor();
      await guest.keyboard.press('+');
      await guest.locator('.lens.zoomed').waitFor();
    });
  });
}
