// People in separate browsers at one table.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Arena } from './arena.mjs';
import {
  audit,
  button,
  isOnScreen,
  linkFor,
  MARKUP,
  PHONE,
  spotOf,
  stop,
  takeSeat,
  untilAt,
  visit,
} from './support.mjs';

const arena = new Arena();
before(() => arena.open());
after(() => arena.close());

const REFUSED = { tolerated: /status of 40[149]/ };
const seatOf = (page) => page.getByRole('region', { name: 'Your seat' });

async function invite(t, setup, options) {
  const host = await visit(t, arena, setup, options);
  await button(host, 'Get the invitations').click();
  await host.locator('.guest').first().waitFor();
  return host;
}

/** Collects all that the server sends a page, until the message that ends the match. */
function overhear(page) {
  const heard = [];
  let isOver = false;
  page.on('response', (response) => isOver || heard.push(response.text().catch(() => '')));
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => {
      isOver ||= payload.includes('"game_end"');
      if (!isOver) heard.push(payload);
    }),
  );
  return async () => (await Promise.all(heard)).join('\n');
}

async function write(page, reader, text) {
  await seatOf(page).getByLabel('Recipient').selectOption(String(reader));
  await seatOf(page).getByLabel('Message').fill(text);
  await button(seatOf(page), 'Send').click();
}

test('three people, one on a phone, finish a game of Diplomacy, and none is sent another’s secret', async (t) => {
  const host = await invite(
    t,
    '/play/diplomacy?seats=@person,@guest,@guest,diplomat,greedy&speed=instant&years=3&rounds=1',
  );
  const [blue, green] = [await visit(t, arena, 'about:blank'), await visit(t, arena, 'about:blank', PHONE)];
  const heard = [host, blue, green].map(overhear);
  await blue.goto(await linkFor(host, 'Blue'));
  await green.goto(await linkFor(host, 'Green'));
  await takeSeat(blue, MARKUP);
  await green.getByLabel('Your name').fill('小明');
  await audit(green);
  await button(green, 'Take the seat').tap();
  await host.locator('.guest', { hasText: MARKUP }).getByText('Arrived').waitFor();
  await host.locator('.guest', { hasText: '小明' }).getByText('Arrived').waitFor();
  await audit(host);
  await button(host, 'Start the game').click();

  await write(host, 1, 'red-to-blue');
  await write(blue, 2, 'blue-to-green');
  await seatOf(green).getByLabel('Message').waitFor();
  assert.ok(await isOnScreen(button(seatOf(green), 'Send')), 'the seat is in view on a phone');
  assert.equal(await button(green, 'Stop').count(), 0);
  await write(green, 3, 'green-to-yellow');
  await green.locator('.letter', { hasText: 'green-to-yellow' }).waitFor({ state: 'attached' });
  await green.reload();
  for (const page of [host, blue]) await button(page, 'Seal orders').click();

  await button(green, 'Seal orders').waitFor();
  const menu = green.locator('.draft select').first();
  const army = (await menu.getAttribute('aria-label')).replace('Order for ', '');
  const target = (await menu.locator('option').nth(1).textContent()).replace('Moves to ', '');
  for (const region of [army, target]) {
    const { x, y } = await spotOf(green, region);
    await green.touchscreen.tap(x, y);
  }
  assert.equal(await green.locator('.draft option:checked').first().textContent(), `Moves to ${target}`);
  await audit(green);
  await button(green, 'Seal orders').tap();

  for (let year = 2; year <= 3; year++) {
    for (const action of ['Pass', 'Seal orders']) {
      for (const page of [host, blue]) await button(page, action).click();
      await button(green, action).tap();
    }
  }
  for (const page of [host, blue, green]) await page.locator('.payouts').waitFor();
  const { status, seats } = await arena.api(`/api${new URL(host.url()).pathname}`);
  assert.deepEqual(
    [status, ...seats.map(({ name }) => name)],
    ['finished', 'Host', MARKUP, '小明', 'diplomat', 'greedy'],
  );

  const texts = await Promise.all(heard.map((all) => all()));
  const found = (pattern) =>
    texts.map((text) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort());
  assert.deepEqual(found(/(\w+-to-\w+)"/g), [
    ['red-to-blue'],
    ['blue-to-green', 'red-to-blue'],
    ['blue-to-green', 'green-to-yellow'],
  ]);
  assert.deepEqual(found(/"action_private","payload":{"year":\d,"seat":(\d)/g), [['0'], ['1'], ['2']]);
  assert.deepEqual(found(/"seed":"?(\d)/g), [[], [], []]);
});

test('a link works on a second device, and a wrong, replaced or expired one says so', async (t) => {
  const host = await invite(t, '/play/diplomacy?seats=@person,@guest,@guest&speed=instant&rounds=1', REFUSED);
  const link = await linkFor(host, 'Blue');
  const [laptop, phone] = [
    await visit(t, arena, link, REFUSED),
    await visit(t, arena, `${link}x`, { ...PHONE, ...REFUSED }),
  ];
  await phone.getByText('This link opens no seat here').waitFor();
  await laptop.getByLabel('Your name').fill('host');
  await button(laptop, 'Take the seat').click();
  await laptop.getByText('Another seat has the name').waitFor();
  await takeSeat(laptop, 'Ada');

  await t.test('the host’s own browser cannot take a second seat', async () => {
    await host.goto(link);
    await host.getByText('This link is for Blue, and this browser plays Red').waitFor();
  });

  await button(host, 'Start the game').click();
  await button(host, 'Seat house players').click();
  await write(host, 1, 'a secret');
  await laptop.locator('.letter', { hasText: 'a secret' }).waitFor();

  await t.test('a second device takes the seat, and the first is told', async () => {
    await phone.goto(link);
    await button(phone, 'Play on this device').tap();
    await seatOf(phone).getByLabel('Message').waitFor();
    await laptop.getByText('Ada has this seat open on another device').waitFor();
    assert.equal(await laptop.getByText('a secret').count(), 0);
  });

  await t.test('the host replaces a lost link during the game', async () => {
    await host.getByRole('link', { name: 'Invitations' }).click();
    await host.locator('.guest', { hasText: 'Blue' }).getByText('Show the link').click();
    await button(host, 'Replace the link for Blue').click();
    await button(host, 'Replace it').click();
    for (const page of [phone, laptop]) await page.getByText('The host has replaced this invitation').waitFor();
    await audit(phone);
    await host.getByText('Has a new link').waitFor();
    await Promise.all([host.waitForEvent('requestfailed'), arena.kill()]);
    await arena.serve();
    await laptop.goto(await linkFor(host, 'Blue'));
    await button(laptop, 'Take the seat').click();
    await write(laptop, 0, 'I am back');
  });

  await t.test('after the game, and after one that is called off', async () => {
    const last = await linkFor(host, 'Blue');
    await host.getByRole('link', { name: 'Go to the game' }).click();
    await stop(host);
    await phone.goto(last);
    await phone.getByText('its invitations have expired').waitFor();

    await host.getByRole('link', { name: 'New game' }).click();
    await button(host, 'Get the invitations').click();
    await phone.goto(await linkFor(host, 'Green'));
    await takeSeat(phone, 'Bo');
    await button(host, 'Call it off').click();
    await button(host.getByRole('dialog'), 'Call it off').click();
    await phone.getByText('its game was called off').waitFor();
  });
});

test('a guest keeps their own side through a series of Capture the Flag', async (t) => {
  const host = await visit(t, arena, '/play/ctf?west=@person&east=@guest');
  const exhibition = {
    game: 'ctf',
    seats: [{ person: 'Host' }, { open: 'guest' }],
    series: 3,
    pace_ms: 50,
    options: { max_ticks: 160 },
  };
  await host.route('/api/gatherings', (route) => route.continue({ postData: JSON.stringify(exhibition) }));
  await button(host, 'Get the invitations').click();
  const guest = await visit(t, arena, await linkFor(host, 'East 1'));
  await takeSeat(guest, 'Ada');
  await host.locator('.guest', { hasText: 'Ada' }).getByText('Arrived').waitFor();
  await button(host, 'Start the game').click();
  for (const [id, key, x] of [
    ['e1', 'd', 32],
    ['w1', 'a', 0],
  ]) {
    await guest.locator('.steering', { hasText: `${id}Ada` }).waitFor();
    await guest.keyboard.down(key);
    await untilAt(host, id, x);
    await guest.keyboard.up(key);
  }
  await stop(host);
});

test('a seat can be left open for a remote agent', async (t) => {
  const host = await invite(t, '/play/diplomacy?seats=greedy,@agent,greedy,greedy,greedy&speed=instant&years=3');
  const [, ...command] = (await linkFor(host, 'Blue')).replace('my-bot.js', 'tactician').split(' ');
  const playing = arena.cli(...command, '--name', 'Robo', '--json');
  await host.locator('.guest', { hasText: 'Robo' }).getByText('Arrived').waitFor();
  await button(host, 'Start the game').click();
  assert.equal(JSON.parse(await playing).ranking.find(({ seat }) => seat === 1).name, 'Robo');
  await host.locator('.payouts', { hasText: 'Robo' }).waitFor();
});
