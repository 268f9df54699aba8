// What the browser tests share.

import assert from 'node:assert/strict';
import axe from 'axe-core';

/** Markup that would show, or run, if it were ever parsed. */
export const MARKUP = '</script><img src=x onerror=alert(1)>';

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** What a browser logs when it cannot reach the server. */
export const UNREACHABLE = /net::ERR_|WebSocket/;

/**
 * A page for one test, which fails if the page logs an error that `tolerated` does not match.
 * A page that outlives its server may also fail to reach it.
 */
export async function visit(t, arena, address, { tolerated, ...options } = {}) {
  const page = await arena.newPage(options);
  const errors = [];
  const killsBefore = arena.kills;
  // On the context, so that its other tabs count too.
  page.context().on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.context().on('weberror', (failure) => errors.push(failure.error().stack));
  page.context().on('dialog', (dialog) => errors.push(`a dialog opened: ${dialog.message()}`));
  t.after(async () => {
    await page.context().close();
    const expected = [tolerated, arena.kills > killsBefore ? UNREACHABLE : undefined];
    assert.deepEqual(
      errors.filter((error) => !expected.some((pattern) => pattern?.test(error))),
      [],
    );
  });
  await page.goto(address);
  return page;
}

/** No serious finding from axe-core, no sideways scrolling, and no element made from anyone's text. */
export async function audit(page) {
  await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    return [
      ...serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`)),
      ...(document.documentElement.scrollWidth > innerWidth ? ['the page scrolls sideways'] : []),
      ...(document.querySelector('main img, [onerror]') ? ['text became markup'] : []),
    ];
  });
  assert.deepEqual(findings, [], page.url());
}

export async function copiedBy(page, button) {
  await page.evaluate(() => document.querySelector('.toast')?.remove());
  await button.click();
  await page.locator('.toast', { hasText: 'copied' }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export function button(scope, name) {
  return scope.getByRole('button', { name, exact: typeof name === 'string' });
}

/** Another tab of the same browser profile. */
export async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

export async function start(page) {
  await button(page, 'Start').click();
  await page.locator('.viewer').waitFor();
}

export async function stop(page) {
  await button(page, 'Stop').click();
  await button(page, /^Stop the/).click();
  await page.getByText('The game was voided').waitFor();
}

export const tickOf = async (page) => Number(await page.locator('.score-clock strong').textContent());

export function untilTick(page, tick) {
  return page.waitForFunction(
    (tick) => Number(document.querySelector('.score-clock strong')?.textContent) >= tick,
    tick,
  );
}

export const place = (page, id) => page.locator(`.agent[data-id=${id}] .agent-place`);

export const xOf = async (page, id) => Number.parseInt(await place(page, id).textContent(), 10);

/** Waits until an agent on the middle row has gone as far as `x`. */
export function untilAt(page, id, x) {
  return place(page, id)
    .filter({ hasText: new RegExp(`^${x}, 10$`) })
    .waitFor();
}

/** Where a region's army or castle stands on the screen. */
export async function spotOf(page, region) {
  const { x, y, width, height } = await page.locator('.town', { hasText: region }).locator('.castle').boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function isOnScreen(locator) {
  const [{ x, y, width, height }, screen] = [await locator.boundingBox(), locator.page().viewportSize()];
  return x >= 0 && y >= 0 && x + width <= screen.width + 1 && y + height <= screen.height + 1;
}

/** Real touch events. Each argument is where the fingers are next, and they are lifted after `during`. */
export async function touch(page, steps, during) {
  const session = await page.context().newCDPSession(page);
  for (const [index, fingers] of steps.entries()) {
    const touchPoints = fingers.map((finger, id) => ({ ...finger, id }));
    await session.send('Input.dispatchTouchEvent', { type: index === 0 ? 'touchStart' : 'touchMove', touchPoints });
  }
  await during?.();
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

/** The link that the host's page shows for a seat. */
export async function linkFor(host, seat) {
  return host.locator('.guest', { hasText: seat }).locator('pre').textContent();
}

export async function takeSeat(page, name) {
  await page.getByLabel('Your name').fill(name);
  await button(page, 'Take the seat').click();
  await page.getByText('when the host starts it').waitFor();
}
