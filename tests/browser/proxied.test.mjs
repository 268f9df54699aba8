// The main paths in Chromium and Firefox, on a public server behind nginx with TLS. Playwright drives only its own build
// of Firefox, so this file uses Puppeteer.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch } from 'puppeteer-core';
import { Arena, findChromium, findProgram, PATIENCE_MS } from './arena.mjs';
import { freePort, startProxy } from './wires.mjs';

const BROWSERS = {
  chrome: () => ({ executablePath: findChromium(), args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] }),
  firefox: () => ({ executablePath: findProgram('firefox-esr', 'firefox') }),
};

/** Waits for an element that has this text, or a text that matches it. */
function find(page, selector, text) {
  const search = (selector, pattern) =>
    [...document.querySelectorAll(selector)].find(
      (element) => new RegExp(pattern).test(element.ariaLabel ?? element.textContent) && !element.closest('[inert]'),
    );
  return page.waitForFunction(search, { polling: 50 }, selector, text.source ?? `^${text}$`);
}

/** A window that lies under another draws nothing, and a click waits for it to. */
async function click(page, label, selector = 'button') {
  await page.bringToFront();
  await (await find(page, selector, label)).click();
}

const untilAt = (page, id, x) => find(page, `[data-id=${id}] .agent-place`, `${x}, 10`);
const untilGone = (page, selector) => page.waitForSelector(selector, { hidden: true });

for (const [name, options] of Object.entries(BROWSERS)) {
  test(`in ${name}`, async (t) => {
    const [arena, port] = [new Arena(), await freePort()];
    t.after(() => arena.close());
    const serve = () => arena.serve('--public-host', `localhost:${port}`);
    await serve();
    t.after((await startProxy(arena, 'localhost', port)).close);
    const defaultViewport = { width: 1200, height: 800 };
    const browser = await launch({ browser: name, acceptInsecureCerts: true, defaultViewport, ...options() });
    t.after(() => browser.close());
    const site = `https://localhost:${port}`;

    /** In a profile of its own. */
    async function open(t, address) {
      const page = await (await browser.createBrowserContext()).newPage();
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      page.setDefaultTimeout(PATIENCE_MS);
      t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
      await page.goto(address);
      return page;
    }
    const asOperator = (t, path) => open(t, site + path + new URL(arena.operatorLink).hash);

    await t.test('a visitor is offered only what needs no key, in the colours of either theme', async (t) => {
      const page = await open(t, site);
      await find(page, 'a', 'See the games');
      assert.deepEqual(await page.$$('.invitation button'), []);
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const first = await background();
      await click(page, 'Switch between light and dark');
      assert.deepEqual([first, await background()].sort(), ['rgb(15, 18, 27)', 'rgb(246, 241, 230)']);
    });

    await t.test('a person steers against a pasted bot through a restart, and steps through the replay', async (t) => {
      const page = await asOperator(t, '/play/ctf?west=@person&east=still&seed=1&speed=normal');
      await (await page.waitForSelector('textarea')).type("module.exports = () => 'right';");
      for (const label of ['Check', 'Play it as East', 'Start']) await click(page, label);
      await page.waitForSelector('.steering');
      await page.keyboard.down('a');
      await Promise.all([untilAt(page, 'w1', 0), untilAt(page, 'e1', 32)]);
      await page.keyboard.up('a');
      // Long enough for its replay to be seen playing.
      await find(page, '.score-clock strong', /^([3-9]\d|\d{3})$/);

      await arena.kill();
      await find(page, '.connection', /was lost/);
      await serve();
      await untilGone(page, '.connection .notice');
      await page.keyboard.press('d');
      await find(page, '[data-id=w1] .agent-place', /^[1-9]/);
      for (const label of ['Stop', 'Stop the game']) await click(page, label);

      await (await page.waitForSelector('[type=range]')).press('Home');
      await click(page, /^Step forward/);
      await page.keyboard.press('ArrowRight');
      await find(page, '.position', 'Tick 2');
      await page.keyboard.press(' ');
      await find(page, '.position', /^Tick ([5-9]|\d\d)/);
    });

    await t.test('a guest without any key plays Diplomacy to its end', async (t) => {
      const seats = '@person,@guest,greedy,greedy,greedy';
      const host = await asOperator(t, `/play/diplomacy?seats=${seats}&speed=instant&years=3&rounds=1`);
      await click(host, 'Get the invitations');
      const link = await host.waitForSelector('.guest > .invite pre');
      const guest = await open(t, await link.evaluate(({ textContent }) => textContent));
      await (await guest.waitForSelector('input')).type('Ada\n');
      await find(host, '.guest', /AdaArrived/);
      await click(host, 'Start the game');

      await (await host.waitForSelector('.seat select')).select('1');
      await host.type('.seat textarea', 'Peace?\n');
      await find(guest, '.letter-text', /^Peace\?$/);
      await click(guest, 'Pass');
      for (const region of ['RHO', 'NAP']) await click(host, '', `.offer[data-region=${region}]`);
      for (const label of ['Seal orders', 'Pass', 'Seal orders', 'Pass', 'Seal orders']) {
        for (const page of [host, guest]) await click(page, label);
      }
      await find(guest, '.payouts a', 'Ada');
      await find(guest, '.ruling', /^Rhodes moves to Naples/);
      await guest.keyboard.press('+');
      await guest.waitForSelector('.lens.zoomed');
    });
  });
}
