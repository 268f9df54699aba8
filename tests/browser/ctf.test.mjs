import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import {
  audit,
  button,
  isOnScreen,
  MARKUP,
  PHONE,
  place,
  start,
  stop,
  tickOf,
  touch,
  untilAt,
  untilTick,
  visit,
  xOf,
} from './support.mjs';

const arena = new Arena();
const roster = [
  { id: 'idle', name: MARKUP, lab: MARKUP, note: MARKUP, color: 'red; background: url(/x)' },
  { id: 'runner', color: '#008080' },
];

// Runs along the middle row, which never has a wall: out for the flag, and home with it.
const RUNNER = "module.exports = ({ you, team }) => (you.carrying === (team === 'west') ? 'left' : 'right');";

before(async () => {
  arena.write('bots.json', JSON.stringify({ version: 1, bots: roster }));
  arena.write('bots/idle.js', "module.exports = () => 'stay';");
  arena.write('bots/runner.js', RUNNER);
  await arena.open();
});
after(() => arena.close());

async function holdPad(page, side, during) {
  const key = page.locator(`.pad .${side}`);
  assert.ok((await isOnScreen(key)) && (await isOnScreen(page.locator('.lens'))), 'the pad and the field are in view');
  const { x, y, width, height } = await key.boundingBox();
  await touch(page, [[{ x: x + width / 2, y: y + height / 2 }]], during);
}

test('from an empty store, one click starts a game of either kind', async (t) => {
  const page = await visit(t, arena, '/');
  await page.getByText('No game has finished yet').waitFor();
  for (const [game, moving] of [
    ['Capture the Flag', () => untilTick(page, 2)],
    ['Diplomacy', () => page.locator('.power.to-move[data-side="1"]').waitFor()],
  ]) {
    await button(page.getByRole('region', { name: game }), 'Watch a game').click();
    await moving();
    await page.goto('/');
    await page.locator('.live-card', { hasText: game }).locator('.result-link').click();
    await stop(page);
    await page.goto('/');
  }
});

test('an instant series ends with the engine’s result', async (t) => {
  const flags = ['--west', 'squad,squad', '--east', 'rusher,rusher', '--seed', 4, '--games', 2, '--swap', '--json'];
  const lines = (await arena.cli('match', 'ctf', ...flags)).split('\n');
  const results = lines.slice(0, 3).map((line) => JSON.parse(line).result);
  const sides = (game) => (game % 2 === 0 ? ['west', 'east'] : ['east', 'west']);
  const wins = [0, 1].map((rival) => results.filter(({ winner }, game) => winner === sides(game)[rival]).length);
  assert.ok(wins[0] > wins[1], 'squad should beat rusher');

  const page = await visit(t, arena, '/play/ctf?west=squad,squad&east=rusher,rusher&seed=4&speed=instant&series=3');
  await start(page);
  await page.getByRole('link', { name: 'New game' }).waitFor();
  await page.getByRole('heading', { name: `squad wins the series ${wins.join('–')}` }).waitFor();
  assert.deepEqual(
    await page.locator('.series-games a').allTextContents(),
    results.map(({ score, winner }, game) => {
      const name = winner === sides(game)[0] ? 'squad' : 'rusher';
      return `Game ${game + 1}${name} won ${Object.values(score).sort().reverse().join('–')}`;
    }),
  );
  const { score, tick } = results[2];
  assert.deepEqual(await page.locator('.score').allTextContents(), [score.west, score.east].map(String));
  assert.equal(await tickOf(page), tick);
  await audit(page);
});

test('held keys move two people’s agents, and a reload mid-game recovers', async (t) => {
  const page = await visit(t, arena, '/play/ctf?west=@person&east=@person&seed=1&speed=fast');
  await start(page);
  await Promise.all([untilAt(page, 'w1', 3), untilAt(page, 'e1', 29)]);
  await page.keyboard.down('a');
  await page.keyboard.down('ArrowRight');
  await Promise.all([untilAt(page, 'w1', 0), untilAt(page, 'e1', 32)]);
  await page.keyboard.up('a');
  await page.keyboard.up('ArrowRight');

  const tick = await tickOf(page);
  await page.reload();
  await untilTick(page, tick + 1);
  assert.deepEqual([await xOf(page, 'w1'), await xOf(page, 'e1')], [0, 32]);

  await page.keyboard.press('d');
  await place(page, 'w1').filter({ hasNotText: /^0,/ }).waitFor();
  await untilTick(page, (await tickOf(page)) + 10);
  const rested = await xOf(page, 'w1');
  await untilTick(page, (await tickOf(page)) + 5);
  assert.equal(await xOf(page, 'w1'), rested, 'a released key stops the agent');
  assert.equal(await xOf(page, 'e1'), 32, 'one person’s keys do not move the other');
  await audit(page);
  await stop(page);
});

test('the touch pad steers on a phone, and a lost connection is told and mended', async (t) => {
  const options = { ...PHONE, colorScheme: 'dark' };
  const page = await visit(t, arena, '/play/ctf?west=@person&east=idle&seed=1&speed=fast', options);
  await start(page);
  await holdPad(page, 'left', () => untilAt(page, 'w1', 0));

  await arena.kill();
  const lost = page.getByText('The connection to the server was lost');
  await lost.waitFor();
  await audit(page);
  const tick = await tickOf(page);
  await arena.serve();
  await lost.waitFor({ state: 'hidden' });
  await untilTick(page, tick + 2);
  await stop(page);
});

test('the team builder keeps its set-up in the address, and the roster’s words as text', async (t) => {
  const page = await visit(t, arena, '/play/ctf?west=nobody&east=idle');
  await page.getByText('“nobody” is neither in this arena').waitFor();
  await page.getByText(`${MARKUP} · ${MARKUP}`).waitFor();
  assert.equal(await page.locator('.dab').count(), 0, 'a colour that is none is dropped');

  for (let seats = 1; seats < 4; seats++) await button(page, 'Add a seat to West').click();
  assert.equal(await button(page, 'Add a seat to West').count(), 0);
  await page.getByLabel('Seat w2', { exact: true }).selectOption('@person');
  await page.getByLabel('Seat w4', { exact: true }).selectOption('runner');
  await button(page, 'Remove seat w1').click();
  await page.getByLabel('Seed').fill('42');
  await page.getByLabel('Slow').check();
  await page.getByLabel('5 games').check();
  assert.equal(
    new URL(page.url()).search,
    '?west=@person,squad,runner&east=idle&seed=42&speed=slow&series=5&rules=ctf-1',
  );

  await page.reload();
  await page.locator('.preview canvas').waitFor();
  const seats = await page.locator('.teams select').evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(seats, ['@person', 'squad', 'runner', 'idle']);
  assert.ok(await page.getByLabel('5 games').isChecked());
  await audit(page);
});

test('a phone held sideways has the field and the pad side by side', async (t) => {
  const options = { ...PHONE, viewport: { width: 844, height: 390 } };
  const page = await visit(t, arena, '/play/ctf?west=@person&east=idle&seed=1&speed=fast', options);
  await start(page);
  await holdPad(page, 'left', () => untilAt(page, 'w1', 0));
  await audit(page);
  await stop(page);
});

test('between the games of a series the controls work, and its panel tells the truth', async (t) => {
  const page = await visit(t, arena, '/play/ctf?west=idle&east=idle');
  const seats = [{ player: 'guard' }, { player: 'runner' }];
  // Short games, so that most of the series is the time between them. The first crawls until the page has come.
  const exhibition = { game: 'ctf', seats, seed: 1, series: 5, pace_ms: 5000, options: { max_ticks: 40 } };
  await page.route('/api/exhibitions', (route) => route.continue({ postData: JSON.stringify(exhibition) }));
  await start(page);
  await page.getByLabel('Speed').selectOption('Fast');
  const games = page.locator('.series-games a');
  await page.locator('.ribbon', { hasText: 'Game to guard' }).waitFor();
  await page.getByLabel('Speed').selectOption('Slow');
  assert.match(await games.first().textContent(), /^Game 1guard won [1-9]–0 on tags$/);
  await games.nth(1).filter({ hasText: 'Playing' }).waitFor();
  await page.getByLabel('Speed').locator('option:checked', { hasText: 'Slow' }).waitFor({ state: 'attached' });
  assert.deepEqual((await games.allTextContents()).slice(2), ['Game 3To come', 'Game 4To come', 'Game 5To come']);

  await page.getByLabel('Speed').selectOption('Fast');
  await page.locator('.ribbon', { hasText: 'Game to guard' }).waitFor();
  await page.getByLabel('Speed').selectOption('Slow');
  await stop(page);
  await page.getByRole('heading', { name: 'Series stopped: guard 2–0 runner' }).waitFor();
});

test('the side column stays while a live game becomes its replay', async (t) => {
  const page = await visit(t, arena, '/play/ctf?west=idle&east=idle&speed=slow');
  await start(page);
  await page.evaluate(() => {
    window.blinks = 0;
    const look = () => {
      if (document.querySelector('.side-column:empty')) window.blinks++;
    };
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  });
  await stop(page);
  await page.getByRole('link', { name: 'New game' }).waitFor();
  assert.equal(await page.evaluate(() => window.blinks), 0);
});

test('a game under ctf-2 shows the square without tags, and the pickups', async (t) => {
  const page = await visit(t, arena, '/play/ctf?west=rusher&east=still&seed=1&speed=instant');
  await page.getByText('ctf-2', { exact: true }).click();
  await page.reload();
  await page.getByText('Sitting on the flag does not pay').waitFor();
  await button(page, 'Start').click();
  await page.getByText('No tagging from here').waitFor();
  await page.locator('.scoreboard', { hasText: /ctf-2.*0 pickups/ }).waitFor();
  await audit(page);
});

test('a server with an operator’s key asks for it before it starts a game', async (t) => {
  const key = 'the-key-of-this-test-server';
  await arena.kill();
  await arena.serve('--operator-key', key);
  const page = await visit(t, arena, '/play/ctf?west=idle&east=idle', { tolerated: /status of 401/ });
  await button(page, 'Start').click();
  await page.getByRole('textbox', { name: 'Operator’s key' }).fill('wrong');
  await page.keyboard.press('Enter');
  await page.getByText('That key was refused').waitFor();
  await page.getByRole('textbox', { name: 'Operator’s key' }).fill(key);
  await button(page, 'Continue').click();
  await untilTick(page, 1);
});
