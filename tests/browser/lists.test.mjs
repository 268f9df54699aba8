// The home page, and the lists of games, players and tournaments.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { audit, button, PHONE, visit } from './support.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

const STAY = "module.exports = () => 'stay';";

async function exhibit(game, seats, fields) {
  const { matches, key } = await arena.api('/api/exhibitions', { game, seats, pace_ms: 0, ...fields });
  const ended = () => fetch(`${arena.url}/api/matches/${matches[0]}/events`).then((events) => events.text());
  return { id: matches[0], key, ended };
}

/** Changes what the server answers, for figures that would take long to come by. */
function amend(page, pattern, change) {
  return page.route(pattern, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, ...change(json, new URL(route.request().url()).searchParams) } });
  });
}

test('the home page’s commands give a first game at once, and the queues are on show', async (t) => {
  const page = await visit(t, arena, '/');
  await page.getByText('Nobody is waiting now').waitFor();
  for (const command of await page.locator('.ways pre', { hasText: /^tiltyard/ }).allTextContents()) {
    await arena.cli(...command.split(' ').slice(1));
  }
  await page.locator('.recent').getByRole('link', { name: 'my-bot' }).waitFor();

  const { api_key } = await arena.api('/api/agents', { name: 'patient' });
  await arena.api('/api/join', { game: 'ctf', size: 2 }, api_key);
  assert.match(await page.locator('.queues li').textContent(), /2 v 21 of 4 seats taken.*--game ctf --size 2$/);
});

test('times stay current, and the focus survives a refresh', async (t) => {
  const page = await visit(t, arena, 'about:blank');
  await page.clock.install();
  await page.goto('/');
  const link = page.locator('.recent .result-link').first();
  await link.focus();
  const focused = await link.getAttribute('href');
  const { id } = await exhibit('ctf', [{ player: 'still' }, { player: 'still' }], { options: { max_ticks: 1 } });
  await page.locator(`.recent [href="/matches/${id}"]`).waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.getAttribute('href')), focused);
  await page.clock.fastForward('10:00');
  await page.locator('.recent time', { hasText: '10 min ago' }).first().waitFor();
});

test('a shared first place is no win, and a live row ends with its game', async (t) => {
  const seats = ['greedy', 'still', 'greedy', 'still', 'still'].map((player) => ({ player }));
  const { id, key } = await exhibit('diplomacy', seats, {
    pace_ms: 5000,
    options: { years: 1, map: 'wheel' },
    seed: 1,
  });
  const page = await visit(t, arena, '/matches?game=diplomacy');
  await page.locator('.result .live').waitFor();
  await arena.api(`/api/matches/${id}/pace`, { pace_ms: 0 }, key);
  await page.getByText('First place shared').waitFor();
  assert.equal(await page.locator('.won').count(), 0);
  await page.getByRole('link', { name: 'greedy' }).first().click();
  await page.locator('.figure', { hasText: '0–1–0' }).waitFor();
});

test('long names that differ at their ends can be told apart', async (t) => {
  const names = [1, 2].map((version) => `a-model-with-a-very-long-name-and-a-date-2026-12-v${version}`);
  const { id, ended } = await exhibit(
    'ctf',
    names.map((name) => ({ name, source: STAY })),
    { options: { max_ticks: 1 } },
  );
  await ended();
  const page = await visit(t, arena, 'about:blank', PHONE);
  for (const [path, places] of [
    ['/matches', '.result:first-child .entry'],
    [`/matches/${id}`, '.score-names'],
    [`/matches/${id}`, '.agent strong'],
  ]) {
    await page.goto(path);
    await page.locator(places).first().waitFor();
    // The last letter of each name, if nothing hides it.
    const endings = await page.locator(places).evaluateAll((all) =>
      all.map((place) => {
        place.scrollIntoView({ block: 'center' });
        const holder = [...place.querySelectorAll('*')].findLast(({ textContent }) => /v\d$/.test(textContent));
        const range = new Range();
        range.setStart(holder.lastChild, holder.lastChild.length - 1);
        range.setEndAfter(holder.lastChild);
        const { x, y, width, height } = range.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === holder && String(range);
      }),
    );
    assert.deepEqual([...new Set(endings)], ['1', '2'], path);
    await audit(page);
  }
});

test('Back keeps a list as long as it was, and the reader’s place in it', async (t) => {
  for (let game = 0; game < 30; game++) {
    await (await exhibit('diplomacy', Array(5).fill({ player: 'still' }), { options: { years: 1 } })).ended();
  }
  const page = await visit(t, arena, '/matches');
  await button(page, 'Show more').click();
  const link = page.locator('.result-link').nth(28);
  await link.click();
  await page.locator('.viewer').waitFor();
  await page.goBack();
  await link.waitFor();
  await page.waitForFunction(() => scrollY > 300);
});

test('a leaderboard pages past 200, and Back keeps the page', async (t) => {
  const page = await visit(t, arena, 'about:blank', { tolerated: /status of 404/ });
  const counts = { games: 1, wins: 0, draws: 0, losses: 1, faults: 0, forfeits: 0 };
  const row = (_, index) => ({
    ...counts,
    name: `agent ${index + 1}`,
    rank: index + 1,
    rating: 1600.5 - index,
    low: 1000,
    high: 2000,
  });
  const standings = Array.from({ length: 230 }, row);
  await amend(page, /leaderboards\/diplomacy/, (_, query) => ({
    total: standings.length,
    standings: standings.slice(Number(query.get('offset'))).slice(0, Number(query.get('limit'))),
  }));
  await page.goto('/leaderboards');
  await page.locator('.standings').waitFor();
  assert.deepEqual(
    (await page.locator('td strong').allTextContents()).slice(0, 3),
    ['1600', '1600', '1598'],
    'halves go to the even number',
  );
  await page.getByRole('link', { name: '201–230' }).click();
  await page.getByRole('link', { name: 'agent 230' }).click();
  await page.locator('.problem').waitFor();
  await page.goBack();
  await page.getByRole('link', { name: 'agent 201' }).waitFor();
});

test('a tournament’s page has what the command line shows', async (t) => {
  const thrower = arena.write(
    'thrower.js',
    "module.exports = ({ tick }) => { if (tick === 30) throw new Error('at thirty'); return 'stay'; };",
  );
  const table = await arena.cli(
    'tournament',
    'ctf',
    'rusher',
    thrower,
    '--baseline',
    '--rounds',
    1,
    '--max-ticks',
    40,
    '--seed',
    77,
  );
  const page = await visit(t, arena, arena.operatorLink);
  await amend(page, /api\/site\/tournaments\/1$/, ({ tournament, standings }) => ({
    voided: 2,
    tournament: { ...tournament, stored: 4, voided: 2 },
    standings: standings.with(0, { ...standings[0], cost: 0.12345 }),
  }));
  await page.goto('/tournaments/1');
  await page.locator('.standings').waitFor();
  for (const interval of await page.locator('.interval-with-ends').allTextContents())
    assert.ok(table.includes(interval), interval);
  const text = await page.locator('main').textContent();
  for (const expected of [
    /4 of 6 games2 void/,
    /leave out 2 void games/,
    /still is a house player/,
    /first fault of thrower: .*at thirty/,
    /0\.1235/,
    /Max ticks40/,
    /Seed77/,
  ]) {
    assert.match(text, expected);
  }
  await audit(page);
});

test('the operator finds twins, takes one off the leaderboards and unrates a game', async (t) => {
  const sums = Array.from(
    { length: 99 },
    (_, n) => `const f${n} = (a) => ${'a + '.repeat(n % 7)}a ${'*-%<&'[n % 5]} 2;`,
  );
  for (const name of ['Castor', 'Pollux']) {
    const { api_key } = await arena.api('/api/agents', { name });
    const headers = { authorization: `Bearer ${api_key}` };
    await fetch(`${arena.url}/api/bots/twin?game=ctf`, { method: 'PUT', headers, body: sums.join('\n') + STAY });
    await arena.api('/api/join', { game: 'ctf', size: 1, bot: 'twin' }, api_key);
    // `match_start` says that their match has been stored.
    if (name === 'Pollux') await arena.api('/api/next?after=0', undefined, api_key);
  }
  const page = await visit(t, arena, arena.operatorLink);
  await page.goto('/players/Castor');
  await page.getByRole('link', { name: /^(Watch|Replay) game/ }).click();
  await button(page, 'Unrate this game').click();
  await button(page.getByRole('dialog'), 'Unrate this game').click();
  await page.getByText('Not rated').waitFor();
  await button(page, 'Rate it again').click();
  await button(page, 'Unrate this game').waitFor();

  await page.goto('/leaderboards');
  await page.getByRole('row', { name: /^– Castor Provisional/ }).waitFor();
  await page.getByRole('link', { name: 'Fair play' }).click();
  await button(page, 'Look for suspicious pairs').click();
  await page.locator('.suspicions').waitFor();
  await audit(page);
  await page.getByRole('link', { name: 'Pollux' }).click();
  await button(page, 'Take it off the leaderboards').click();
  await button(page.getByRole('dialog'), 'Take it off the leaderboards').click();
  await page.getByText('Its games are rated for nobody.').waitFor();
});
