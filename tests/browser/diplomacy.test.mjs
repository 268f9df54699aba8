import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { revisedTexts } from '../../crates/site/web/js/viewer/revisions.js';
import { Arena } from './arena.mjs';
import { audit, button, MARKUP, newTab, spotOf, start, visit } from './support.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

const offered = (page) => page.locator('.offer').evaluateAll((all) => all.map(({ dataset }) => dataset.region).sort());

async function clickRegion(page, name) {
  const { x, y } = await spotOf(page, name);
  await page.mouse.click(x, y);
}

/** Starts a game from its set-up page, with fields that the page does not offer. */
async function startWith(page, fields) {
  const seats = [{ person: 'Ada' }, ...Array(4).fill({ player: 'still' })];
  const postData = JSON.stringify({ game: 'diplomacy', seats, pace_ms: 0, ...fields });
  await page.route('/api/exhibitions', (route) => route.continue({ postData }));
  await start(page);
  return page.getByRole('region', { name: 'Your seat' });
}

test('a person plays a game to its end against house players', async (t) => {
  const seats = '@person,greedy,random,greedy,greedy';
  const page = await visit(t, arena, `/play/diplomacy?seats=${seats}&seed=3&speed=instant&years=3&rounds=1`);
  await button(page, 'Start').click();
  const seat = page.getByRole('region', { name: 'Your seat' });
  /** The engine's frames: with one round of talk, a year is ten steps. */
  let frames;

  await t.test('chat, within its limit, with the deadline in view', async () => {
    await seat.getByLabel('Message').fill('x'.repeat(281));
    assert.ok(await button(seat, 'Send').isDisabled());
    assert.match(await seat.getByRole('timer').textContent(), /^(2:00|[01]:\d\d)$/);
    await seat.getByLabel('Recipient').selectOption({ label: 'To Blue (greedy)' });
    await seat.getByLabel('Message').fill(MARKUP);
    await audit(page);
    await button(seat, 'Send').click();
    await page.locator('.letter-text', { hasText: MARKUP }).waitFor();
  });

  await t.test('the map offers only legal choices', async () => {
    await button(seat, 'Seal orders').waitFor();
    assert.deepEqual(await offered(page), ['RAV', 'RHO']);
    await clickRegion(page, 'Rhodes');
    assert.deepEqual(await offered(page), ['NAP', 'RAV', 'RHO', 'VAL']);
    await clickRegion(page, 'Naples');

    await seat.getByLabel('Support', { exact: true }).check();
    await clickRegion(page, 'Ravenna');
    assert.deepEqual(await offered(page), ['BER', 'BRE', 'RHO', 'VAL']);
    await clickRegion(page, 'Rhodes');
    assert.deepEqual(await offered(page), ['NAP', 'RHO']);
    await clickRegion(page, 'Naples');
  });

  await t.test('a reload keeps the seat, the turn and the unsealed orders', async () => {
    await page.reload();
    await button(seat, 'Seal orders').waitFor();
    const drafted = await seat.locator('option:checked').allTextContents();
    assert.deepEqual(drafted, ['Moves to Naples', 'Supports Rhodes to Naples']);
    await page.locator('.letter').first().waitFor();
    assert.equal(await page.locator('.letter').count(), 1);
    await audit(page);
    await button(seat, 'Seal orders').click();
    await page.locator('.calendar', { hasText: 'Year 2' }).waitFor();
  });

  await t.test('the game ends as the server records it', async () => {
    for (let year = 2; year <= 3; year++) {
      await button(seat, 'Pass').click();
      await button(seat, 'Seal orders').click();
    }
    await page.locator('.payouts').waitFor();
    const match = await arena.api(`/api${new URL(page.url()).pathname}`);
    assert.equal(match.status, 'finished');
    const { frames: revisions } = await arena.api(`/api/site/replays/${match.match_id}/timeline`);
    const textAt = revisedTexts(revisions);
    frames = revisions.map((_, step) => JSON.parse(textAt(step)));
    assert.deepEqual(
      await page.locator('.power-counts > :first-child b').allTextContents(),
      match.seats.map(({ score }) => String(score)),
    );
    const shares = await page.locator('.payouts td:last-child').allTextContents();
    assert.equal(
      shares.reduce((sum, share) => sum + Math.round(10 * Number.parseFloat(share)), 0),
      1000,
    );
    const { power } = match.outcome.result.ranking[0];
    assert.match(await page.locator('.ribbon').textContent(), new RegExp(power));
    const centres = [0, 10, 20, 30].map((step) => frames[step].powers[0].centres.length);
    assert.match(
      await page.locator('.chart').getAttribute('aria-label'),
      new RegExp(`^Red: ${centres.join(', ')}\\. Blue`),
    );
    await audit(page);
  });

  await t.test('the replay puts the private message beside what its sender did', async () => {
    const [move, support] = frames[10].last_year.results.map(({ result }) => result);
    const deeds = page.locator('.letter', { hasText: MARKUP }).locator('.ruling');
    assert.deepEqual(await deeds.allTextContents(), [
      `Rhodes moves to Naples${move}`,
      `Ravenna supports Rhodes to Naples${support}`,
    ]);
  });

  await t.test('scrubbing back shows each earlier board, with reasons on its arrows', async () => {
    const scrubber = page.getByRole('slider');
    const shown = (selector, key) =>
      page
        .locator(selector)
        .evaluateAll(
          (all, key) => Object.fromEntries(all.map(({ dataset }) => [dataset.region, Number(dataset[key])])),
          key,
        );
    for (const step of [20, 10, 0]) {
      await scrubber.fill(String(step));
      const owned = Object.entries(frames[step].owners).filter(([, owner]) => owner !== null);
      assert.deepEqual(await shown('.army', 'side'), frames[step].units);
      assert.deepEqual(await shown('.land:not([data-owner=""])', 'owner'), Object.fromEntries(owned));
      if (step !== 10) continue;
      await page.locator('.verdict[data-tip^="Red: Rhodes"]').hover();
      assert.match(await page.getByRole('tooltip').textContent(), /^Red: Rhodes moves to Naples\n(ok|bounced): \w+/);
    }
    assert.equal(await page.locator('.order, .letter').count(), 0);
  });
});

test('two territories share a border exactly when an army can cross it', async (t) => {
  const { scene } = await arena.api('/api/site/opening/diplomacy');
  const crossings = scene.map.regions.flatMap(({ id, adj }) => adj.filter((to) => id < to).map((to) => `${id}-${to}`));
  const { matches } = await arena.api('/api/exhibitions', {
    game: 'diplomacy',
    seats: Array(5).fill({ player: 'random' }),
    pace_ms: 5000,
  });
  for (const width of [1440, 390]) {
    const page = await visit(t, arena, `/matches/${matches[0]}`, { viewport: { width, height: 900 } });
    await page.locator('.map').waitFor();
    const outlines = await page
      .locator('.land')
      .evaluateAll((all) => all.map((land) => [land.dataset.region, land.getAttribute('d')]));
    const corners = outlines.map(([id, path]) => [id, new Set(path.match(/-?[\d.]+ -?[\d.]+/g))]);
    const touching = corners.flatMap(([id, ours]) =>
      corners
        .filter(([to, theirs]) => id < to && [...ours].some((point) => theirs.has(point)))
        .map(([to]) => `${id}-${to}`),
    );
    assert.deepEqual(touching.sort(), crossings.sort());
  }
});

test('The Wheel is previewed, kept in the address and played', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy?seats=still,still,still,still,still&speed=instant&years=3');
  await page.locator('.town', { hasText: 'Rhodes' }).waitFor();
  assert.equal(await page.locator('.town', { hasText: 'Hub' }).count(), 0);
  await page.getByText('The Wheel').click();
  await page.reload();
  await page.locator('.town', { hasText: 'Hub' }).waitFor();
  await button(page, 'Start').click();
  await page.waitForURL(/matches/);
  await page.locator('.town', { hasText: 'Hub' }).waitFor();
  await audit(page);
});

test('a draft keeps its reader across a reload, and belongs to one game', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy');
  const seat = await startWith(page, {});
  await seat.getByLabel('Message').fill('For Green alone');
  assert.ok(await button(seat, 'Send').isDisabled(), 'nobody is chosen for the writer');
  await seat.getByLabel('Recipient').selectOption({ label: 'To Green (still)' });
  assert.match(await page.title(), /^● Your turn · Live/);

  const other = await startWith(await newTab(page, '/play/diplomacy'), {});
  assert.equal(await other.getByLabel('Message').inputValue(), '');
  await other.getByLabel('Message').fill('For another game');

  await page.reload();
  assert.equal(await seat.getByLabel('Message').inputValue(), 'For Green alone');
  await button(seat, 'Send').click();
  await page.locator('.letter', { hasText: /Red.*Green.*For Green alone/ }).waitFor();
  await seat.getByText('0 / 280').waitFor();
  assert.equal(await seat.getByLabel('Recipient').inputValue(), '2');
});

test('the next turn can be played while the answer to the last move is still on its way', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy');
  const seat = await startWith(page, { options: { negotiation_rounds: 1 } });
  await page.route('**/move', (route) => route.fetch(), { times: 1 });
  await button(seat, 'Pass').click();
  await button(seat, 'Seal orders').waitFor();
  assert.equal(await seat.locator('[inert]').count(), 0);
  await button(seat, 'Seal orders').click();
  await page.locator('.calendar', { hasText: 'Year 2' }).waitFor();
});

test('Stop asks first', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy');
  await startWith(page, {});
  await button(page, 'Stop').click();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  assert.equal((await arena.api(`/api${new URL(page.url()).pathname}`)).status, 'live');
});

test('someone who misses their orders is told so, and then of civil disorder', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy');
  const options = { years: 30, negotiation_rounds: 1 };
  // The game crawls until the page has come, and every frame is looked at, since "Missed" shows for under a second.
  const seat = await startWith(page, { deadline_ms: 300, pace_ms: 5000, options });
  await page.getByLabel('Speed').selectOption('Fast');
  await page.waitForFunction(() => document.querySelector('.power[data-side="0"]')?.textContent.includes('Missed'));
  await seat.getByText(/You missed the deadline in year \d, so no orders/).waitFor();
  await seat.getByText('your power is in civil disorder').waitFor();
  assert.doesNotMatch(await page.title(), /Your turn/);
  await audit(page);
});

test('a support that counted for nothing is not called one, and events are in words', async (t) => {
  const page = await visit(t, arena, '/play/diplomacy');
  const seat = await startWith(page, { options: { years: 1, negotiation_rounds: 1 } });
  await seat.getByLabel('Recipient').selectOption({ label: 'To Blue (still)' });
  await seat.getByLabel('Message').fill('I am with you');
  await button(seat, 'Send').click();
  await seat.getByLabel('Order for Rhodes').selectOption({ label: 'Moves to Naples' });
  const orders = await seat.getByLabel('Order for Ravenna').locator('option').allTextContents();
  const support = orders.find((order) => /^Supports (Bremen|Bern) to/.test(order));
  await seat.getByLabel('Order for Ravenna').selectOption({ label: support });
  await button(seat, 'Seal orders').click();
  assert.deepEqual(
    await page
      .locator('.payouts')
      .waitFor()
      .then(() => page.locator('.letter-deeds .row .tag').allTextContents()),
    ['support for Blue failed'],
  );
  const events = (await page.locator('.ticker').textContent()).replace(/Y\d/g, ' ');
  assert.match(events, /Red takes Naples.*1 of 1 move succeeds/s);
  assert.doesNotMatch(events, /\b[A-Z]{3}\b/);
});
