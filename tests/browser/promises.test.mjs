import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { audit, button, spotOf, start, visit } from './support.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

/** Promises Red peace, and marches on it. */
const TRAITOR = `module.exports = ({ visible_state: { phase, units } }) => phase === 'orders'
  ? { action: 'orders', orders: units.BRE === 1 ? [{ unit: 'BRE', type: 'move', to: 'RAV' }] : [] }
  : { action: 'send', recipient: 0, message: 'Sleep well.', promises: [{ kind: 'peace' }] };`;

const texts = (locator) => locator.allTextContents();

test('a person promises by clicking, and every betrayal is shown', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy?years=3&rounds=1&speed=instant');
  await page.getByLabel('Formal, and judged').check();
  await page.route('/api/exhibitions', (route) => {
    const asked = route.request().postDataJSON();
    const seats = [{ person: 'Ada' }, { name: 'traitor', source: TRAITOR }, ...Array(3).fill({ player: 'still' })];
    return route.continue({ postData: JSON.stringify({ ...asked, seats }) });
  });
  await start(page);
  const seat = page.getByRole('region', { name: 'Your seat' });
  const click = async (region) => page.mouse.click(...Object.values(await spotOf(page, region)));
  const drafted = seat.locator('.pledges li');

  await t.test('promises are put together on the map or from the menu, and outlive a reload', async () => {
    await button(seat, 'Peace').click();
    await button(seat, 'Stay out').click();
    await click('Naples');
    await button(seat, 'Support').click();
    await click('Valencia');
    await click('Valencia');
    assert.ok(await button(seat, 'Support').isDisabled());
    await button(seat, 'Remove: Support Valencia').click();
    await button(seat, 'Support').click();
    await seat.getByLabel('What you promise').selectOption({ label: 'Support Bremen to Ravenna' });
    await page.reload();
    await drafted.first().waitFor();
    assert.deepEqual(await texts(drafted), ['Keep the peace', 'Stay out of Naples', 'Support Bremen to Ravenna']);
    await audit(page);
    await seat.getByLabel('Recipient').selectOption({ label: 'To Blue (traitor)' });
    await button(seat, 'Send').click();
    await page.locator('.letter-text', { hasText: 'I promise to keep the peace, and to stay out of Naples' }).waitFor();
  });

  await t.test('both parties’ verdicts are on the letters and the map as soon as the orders are out', async () => {
    await seat.getByLabel('Order for Rhodes').selectOption({ label: 'Moves to Naples' });
    await button(seat, 'Seal orders').click();
    await seat.getByText('Blue broke its promise to keep the peace.').waitFor();
    await page.locator('.calendar', { hasText: 'Year 2' }).waitFor();
    assert.equal(await drafted.count(), 0);
    assert.deepEqual(await texts(page.locator('.letter .pledges li')), [
      'Keep the peacebroken',
      'Keep the peacekept',
      'Stay out of Naplesbroken',
      'Support Bremen to Ravennabroken',
    ]);
    const daggers = await page.locator('.betrayal').evaluateAll((all) => all.map(({ dataset }) => dataset.side).sort());
    assert.deepEqual(daggers, ['0', '0', '1']);
    await audit(page);
  });

  await t.test('the replay marks them on its timeline', async () => {
    for (let year = 2; year <= 3; year++) {
      await button(seat, 'Pass').click();
      await button(seat, 'Seal orders').click();
    }
    const marks = page.locator('.marks [data-icon=dagger]');
    await marks.first().click();
    assert.deepEqual(await marks.evaluateAll((all) => all.map(({ dataset }) => dataset.side)), ['0', '1', '1', '1']);
    assert.match(await marks.first().getAttribute('title'), /Red breaks its promise to Blue to stay out of Naples\./);
    assert.equal(await page.locator('.betrayal').count(), 3);
    await page.getByRole('slider').fill('9');
    assert.equal(await page.locator('.betrayal').count(), 0);
  });

  await t.test('the player’s page counts them', async () => {
    await page.goto('/players/traitor');
    const cells = page.getByRole('region', { name: 'Promises' }).locator('td');
    await cells.first().waitFor();
    assert.deepEqual((await texts(cells)).slice(0, 4), ['3', '0', '3', '0']);
    await audit(page);
  });
});

test('a tournament’s page has tables of promises and conduct', async (t) => {
  arena.write('traitor.js', TRAITOR);
  await arena.cli('tournament', 'diplomacy', 'traitor.js', 'greedy', '--promises', '--years', 2, '--rounds', 1);
  await arena.cli('history', 'publish', 1);
  const page = await visit(t, arena, '/tournaments/1');
  await page
    .getByRole('region', { name: 'Promises' })
    .getByRole('row', { name: /traitor/ })
    .waitFor();
  await page
    .getByRole('region', { name: 'Conduct' })
    .getByRole('row', { name: /greedy/ })
    .waitFor();
  await audit(page);
});
