import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import { audit, button, MARKUP, PHONE, visit } from './support.mjs';

const arena = new Arena();
const NAMES = [MARKUP, 'a/b?c#d%e', 'Ångström', 'x'.repeat(40), '..'];
let paid;
let tournament;

/** Plays one paid, rated game over HTTP. Each army heads for its last neighbour, which is inland. */
async function playAs(name) {
  const { agent_id, api_key } = await arena.api('/api/agents', { name });
  await arena.cli('credits', 'grant', agent_id, 100);
  await arena.api('/api/join', { game: 'diplomacy', stake: 100 }, api_key);
  for (let seq = 0; ; ) {
    for (const message of (await arena.api(`/api/next?after=${seq}&wait_ms=20000`, undefined, api_key)).messages) {
      const { type, match_id, turn_id, legal_actions } = message;
      seq = message.seq ?? seq;
      if (type === 'match_end') return match_id;
      if (type !== 'your_turn') continue;
      const orders = legal_actions[0].units?.map(({ unit, adjacent }) => ({ unit, type: 'move', to: adjacent.at(-1) }));
      await arena.api(
        '/api/move',
        { match_id, turn_id, ...(orders ? { action: 'orders', orders } : { action: 'pass' }) },
        api_key,
      );
    }
  }
}

before(async () => {
  await arena.open();
  const bots = [arena.write('<img src=x>.js', "module.exports = () => 'stay';"), arena.write('broken.js', '(')];
  const flags = ['--rounds', 1, '--max-ticks', 150, '--json'];
  tournament = JSON.parse(await arena.cli('tournament', 'ctf', 'squad', 'rusher', ...bots, ...flags));
  await arena.cli('history', 'publish', 1);
  const [id] = await Promise.all(NAMES.map(playAs));
  paid = await arena.api(`/api/matches/${id}`);
});
after(() => arena.close());

test('every page is accessible and under a strict policy, wide in light and on a phone in dark', async (t) => {
  const pages = [
    ['/', '.invitation .map'],
    ['/play/diplomacy', '.map'],
    ['/matches', '.result'],
    ['/leaderboards', '.interval'],
    [`/players/${encodeURIComponent(MARKUP)}`, '.figure'],
    ['/tournaments', '.result'],
    ['/tournaments/1', '.matrix'],
    ['/rules/diplomacy', '.prose'],
  ];
  for (const options of [{}, { ...PHONE, colorScheme: 'dark' }]) {
    const page = await visit(t, arena, 'about:blank', options);
    for (const [path, mark] of pages) {
      const policy = (await page.goto(path)).headers()['content-security-policy'];
      assert.match(policy, /^default-src 'none'; script-src 'self'; style-src 'self';/);
      await page.locator(mark).first().waitFor();
      await audit(page);
    }
  }
});

test('the leaderboard leads to each player, and on to a game with its payouts', async (t) => {
  const { standings } = await arena.api('/api/leaderboards/diplomacy');
  const page = await visit(t, arena, '/leaderboards');
  await page.locator('.interval').first().waitFor();
  assert.deepEqual(
    await page.locator('.interval-with-ends').allTextContents(),
    standings.map(({ low, high }) => `${Math.round(low)} to ${Math.round(high)}`),
  );
  await page.getByRole('link', { name: '..', exact: true }).click();
  await page.getByRole('heading', { name: '..', exact: true }).waitFor();
  await page.getByRole('link', { name: NAMES[1] }).click();
  await page.getByRole('heading', { name: NAMES[1] }).waitFor();
  await page.locator('.result-link').click();
  await page.getByRole('slider').press('End');
  await page.locator('.payouts table').waitFor();
  for (const { name, payout } of paid.seats) {
    assert.equal(
      await page.locator('.payouts tr', { hasText: name }).locator('td').nth(2).textContent(),
      String(payout),
    );
  }
  await audit(page);
});

test('a tournament shows its standings, and each cell leads to its games', async (t) => {
  const page = await visit(t, arena, '/tournaments');
  await page.locator('.result').click();
  await page.getByText('was not ranked').filter({ hasText: 'broken' }).waitFor();
  assert.deepEqual(
    await page.locator('.standings tbody th').allTextContents(),
    tournament.standings.map(({ name }) => name),
  );
  assert.equal(await page.locator('#games .result').count(), 6);

  await page.getByRole('link', { name: 'squad against <img src=x>' }).click();
  await page.getByRole('heading', { name: 'Games of squad against <img src=x>' }).waitFor();
  assert.equal(await page.locator('#games .result').count(), 2);
  await page.locator('#games .result-link').first().click();
  await page.locator('.viewer').waitFor();
  assert.deepEqual((await page.locator('.score-names').allTextContents()).sort(), ['<img src=x>', 'squad']);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Replay', exact: true }).click(),
  ]);
  assert.match(await arena.cli('replay', 'verify', await download.path()), /: ok/);
});

test('an unpublished tournament and its logs are for whoever has the operator’s link', async (t) => {
  const talker = arena.write('talker.js', "module.exports = () => { console.log('for my eyes'); return 'stay'; };");
  await arena.cli('tournament', 'ctf', talker, 'rusher', '--rounds', 1, '--max-ticks', 5);
  const listed = async (page, note) => {
    await page.goto('/tournaments');
    await page.getByText(note).waitFor();
    return page.locator('.result').count();
  };
  const inspect = async (page) => {
    await page.goto('/tournaments/2');
    await page.locator('#games .result-link').first().click();
    await page.getByRole('slider').press('Home');
    await page.getByRole('tab', { name: /Inspect/ }).click();
  };

  const visitor = await visit(t, arena, '/tournaments/2', { tolerated: /status of 404/ });
  await visitor.getByText('tiltyard history publish').waitFor();
  assert.equal(await listed(visitor, 'You see only published'), 1);

  const operator = await visit(t, arena, arena.operatorLink);
  await operator.waitForURL((url) => url.hash === '');
  assert.equal(await listed(operator, 'As the operator'), 2);
  await inspect(operator);
  await operator.getByText('for my eyes').first().waitFor();

  await arena.cli('history', 'publish', 2);
  await inspect(visitor);
  await visitor
    .getByText(/log is shown only/)
    .first()
    .waitFor();
  assert.equal(await visitor.getByText('for my eyes').count(), 0);

  await arena.cli('history', 'unpublish', 2);
  await listed(operator, 'As the operator');
  await button(operator, 'Forget the key').click();
  await operator.getByText('You see only published').waitFor();
  assert.equal(await operator.locator('.result').count(), 1);
});

test('the choice of light or dark is kept', async (t) => {
  const page = await visit(t, arena, '/matches');
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, 'Switch between light and dark').click();
  await page.reload();
  assert.notEqual(await background(), light);
});

test('what does not exist gets a plain message, and a slash too many is forgiven', async (t) => {
  const page = await visit(t, arena, 'about:blank', { tolerated: /status of 404/ });
  for (const path of [
    '/matches/m999',
    '/matches/nonsense',
    '/players/nobody',
    '/tournaments/9',
    '/tournaments/games/x',
    '/nowhere',
    '/rules/chess',
    '/api/nothing',
  ]) {
    await page.goto(path);
    await page.getByRole('heading', { name: 'Not found' }).waitFor();
    assert.match(await page.locator('.problem p').textContent(), /^(There is no|Nobody called) .+\.$/, path);
  }
  await page.goto('/matches/?game=ctf');
  await page.getByRole('heading', { name: 'Games' }).waitFor();
  assert.equal(page.url(), `${arena.url}/matches?game=ctf`);
  await page.goto(`${arena.url}//rules/ctf/`);
  await page.getByRole('heading', { name: 'The bot file' }).waitFor();
});
