// What the browser tests share.

import assert from 'node:assert/strict';
import axe from 'axe-core';

/** Markup that would show, or run, if it were ever parsed. */
export const MARKUP = '</script><img src=x onerror=alert(1)>';

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

/** A page for one test, which fails if the page logs an error that `tolerated` does not match. */
export async function visit(t, arena, address, { tolerated, ...options } = {}) {
  const page = await arena.newPage(options);
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('dialog', (dialog) => errors.push(`a dialog opened: ${dialog.message()}`));
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(
      errors.filter((error) => !tolerated?.test(error)),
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
