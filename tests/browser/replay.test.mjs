import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Arena } from './arena.mjs';
import { audit, button, copiedBy, MARKUP, PHONE, visit } from './support.mjs';

const arena = new Arena();
const file = (name) => join(arena.folder, name);
const stateAt = (replay, at, seat) => arena.cli('replay', 'state', replay, '--at', at, '--seat', seat);

const NOISY = `module.exports = ({ tick }) => {
  if (tick === 3) console.log('seen at three', ${JSON.stringify(MARKUP)});
  if (tick === 5) throw new Error(${JSON.stringify(MARKUP)});
  return 'left';
};`;

const CALL = {
  step: 0,
  model: 'a/model',
  prompt: `asked ${MARKUP}`,
  reply: `said ${MARKUP}`,
  input_tokens: 1234,
  output_tokens: 56,
  millis: 2500,
};

before(async () => {
  const bot = arena.write('<img src=x>.js', NOISY);
  const ctf = ['ctf', '--west', 'squad', '--east', bot, '--seed', 5, '--max-ticks', 150, '--replay', 'ctf.json'];
  const diplomacy = ['diplomacy', ...Array(5).fill('greedy'), '--seed', 5, '--years', 2, '--replay', 'diplomacy.json'];
  await Promise.all([arena.open(), arena.cli('match', ...ctf), arena.cli('match', ...diplomacy)]);
});
after(() => arena.close());

async function openFile(t, name, options) {
  const page = await visit(t, arena, '/replay#t=0', options);
  await page.locator('input[type=file]').setInputFiles(file(name));
  await page.getByRole('tab', { name: 'Events' }).waitFor();
  return page;
}

const position = (page) => page.locator('.position').textContent();

/** Compares the cards, the score and the canvas with what the engine gave the seat that never leaves home. */
async function assertBoardAt(page, tick, json) {
  const { you, teammates, enemies, score, width } = JSON.parse(json);
  assert.deepEqual(
    await page.locator('.score').allTextContents(),
    [score.west, score.east].map(String),
    `tick ${tick}`,
  );
  const agents = [you, ...teammates, ...enemies];
  for (const { id, x, y, team, jailed } of agents) {
    const shown = await page.locator(`.agent[data-id=${id}] .agent-place`).textContent();
    assert.equal(shown, x === null ? '' : `${x}, ${y}`, `${id} at tick ${tick}`);
    const crowded = agents.some(
      (other) =>
        (other.id !== id && other.y === y + 1 && other.x === x) || (other.id !== id && other.x === x && other.y === y),
    );
    if (x === null || jailed || crowded) continue;
    const [painted, colour] = await page.locator('canvas').evaluate(
      (canvas, { x, y, width, team }) => {
        const cell = canvas.width / width;
        const [r, g, b] = canvas.getContext('2d').getImageData((x + 0.5) * cell, (y + 0.82) * cell, 1, 1).data;
        return [`rgb(${r}, ${g}, ${b})`, getComputedStyle(document.querySelector(`[data-side=${team}] .score`)).color];
      },
      { x, y, width, team },
    );
    assert.equal(painted, colour, `the token of ${id} at tick ${tick}`);
  }
}

test('scrubbing backwards shows the right board', async (t) => {
  const page = await openFile(t, 'ctf.json');
  const scrubber = page.getByRole('slider');
  const picture = () =>
    page.locator('canvas').evaluate(async (canvas) => document.fonts.ready.then(() => canvas.toDataURL()));
  await scrubber.fill('12');
  const early = await picture();

  await scrubber.press('End');
  await page.locator('.ribbon span').waitFor();
  const told = await page.locator('.ticker li').count();
  assert.notEqual(await picture(), early);
  const last = Number(await scrubber.inputValue());
  for (const tick of [last - 1, last >> 1, 12]) {
    await scrubber.fill(String(tick));
    const states = await Promise.allSettled(['w1', 'w2', 'e1', 'e2'].map((seat) => stateAt('ctf.json', tick, seat)));
    await assertBoardAt(page, tick, states.find(({ value }) => value).value);
  }
  assert.equal(await picture(), early);
  assert.ok((await page.locator('.ticker li').count()) < told);
  assert.equal(await page.locator('.ribbon span').count(), 0);
});

test('the viewer plays, steps and jumps by keyboard', async (t) => {
  const page = await openFile(t, 'ctf.json');
  for (const [key, expected] of [
    ['ArrowRight', 'Tick 1'],
    ['ArrowLeft', 'Tick 0'],
    ['ArrowLeft', 'Tick 0'],
    ['Shift+ArrowRight', 'Tick 5'],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await position(page), expected);
  }
  await page.keyboard.press('Shift+ArrowRight');
  assert.equal(await position(page), `Tick ${await page.locator('.ticker-when').first().textContent()}`);

  await page.keyboard.press('Space');
  await button(page, /^Pause/).waitFor();
  await page.getByLabel('Speed').selectOption('16');
  await page.locator('.ribbon span').waitFor();
  await button(page, /^Play/).waitFor();
});

test('a control that was clicked leaves the keys to the replay, and one that was tabbed to keeps them', async (t) => {
  const page = await openFile(t, 'ctf.json');
  const speed = page.getByLabel('Speed');
  for (const [index, control] of [
    page.getByRole('tab', { name: 'Events' }),
    button(page, /^Zoom in/),
    speed,
  ].entries()) {
    await control.click();
    if (control === speed) await page.keyboard.press('Escape');
    await page.keyboard.press('ArrowRight');
    assert.equal(await position(page), `Tick ${index + 1}`);
  }
  await button(page, /^Step back/).click();
  await page.keyboard.press('Space');
  await button(page, /^Pause/).click();

  const paused = await position(page);
  await page.getByRole('slider').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await position(page), await speed.inputValue()], [paused, '2']);
  assert.equal(await button(page, /Copy a link/).count(), 0, 'no link leads to a dropped file');
});

test('a bot’s author sees its faults, logs and time, and copies its exact state', async (t) => {
  const page = await openFile(t, 'ctf.json');
  await page.getByRole('tab', { name: /Inspect/ }).click();
  const seat = page.locator('[data-seat=e1]');
  await page.getByRole('slider').fill('3');
  assert.equal(await seat.locator('.inspector-now').textContent(), `seen at three ${MARKUP}\n`);
  assert.match(await seat.getByTitle('Time used').textContent(), /^[\d.]+ ms$/);

  await button(seat, 'tick 5').click();
  const fault = await seat.locator('.inspector-now').textContent();
  assert.ok(fault.startsWith('exception') && fault.includes(MARKUP) && fault.includes('.js:3'), fault);
  assert.equal(await copiedBy(page, button(seat, /Copy state/)), await stateAt('ctf.json', 5, 'e1'));
  await audit(page);
});

test('a damaged replay gets a plain message', async (t) => {
  const text = readFileSync(file('ctf.json'), 'utf8');
  const replay = JSON.parse(text);
  const page = await visit(t, arena, '/replay', { tolerated: /status of 4\d\d/ });
  for (const [name, contents, message] of [
    ['empty.json', '', /empty/],
    ['cut.json', text.slice(0, 500), /cut off/],
    ['foreign.json', '{"hello": 1}', /Not a Tiltyard replay/],
    ['altered.json', JSON.stringify({ ...replay, steps: replay.steps.with(9, 'uuuu') }), /step 10 differs/],
    ['endless.json', JSON.stringify({ ...replay, steps: Array(20_001).fill('ssss') }), /opens up to 20000/],
  ]) {
    await page.locator('input[type=file]').setInputFiles(arena.write(name, contents));
    assert.match(await page.getByRole('alert').filter({ hasText: name }).textContent(), message);
  }
  await audit(page);
  await page
    .locator('input[type=file]')
    .setInputFiles(arena.write('notepad.json', Buffer.from(`\ufeff${text}\r\n`, 'utf16le')));
  await page.locator('.viewer').waitFor();
});

test('export writes a GIF, and writes nothing for a wrong ending or a damaged replay', async () => {
  await arena.cli('replay', 'export', 'diplomacy.json', 'game.GIF');
  assert.equal(readFileSync(file('game.GIF'), 'latin1').slice(0, 6), 'GIF89a');
  await assert.rejects(arena.cli('replay', 'export', 'ctf.json', 'game.png'), { code: 2, stderr: /\.html or \.gif/ });
  arena.write('half.json', readFileSync(file('ctf.json')).subarray(0, 500));
  await assert.rejects(arena.cli('replay', 'export', 'half.json', 'half.html'), {
    code: 1,
    stderr: /half\.json.*cut off/,
  });
  assert.ok(!existsSync(file('game.png')) && !existsSync(file('half.html')));
});

test('an exported file opens with no server', async (t) => {
  await arena.kill();

  async function exported(t, name, hash, options) {
    await arena.cli('replay', 'export', name, `${name}.html`);
    const page = await visit(t, arena, 'about:blank', { offline: true, ...options });
    const requests = [];
    page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
    await page.goto(`${pathToFileURL(file(`${name}.html`))}${hash}`);
    await page.getByRole('tab', { name: /Inspect/ }).click();
    assert.equal(requests.length, 1);
    assert.match(
      await page.locator('meta[http-equiv]').getAttribute('content'),
      /^default-src 'none'; script-src 'sha256-[^ ]+';/,
    );
    return page;
  }

  await t.test('Capture the Flag, at a linked moment', async (t) => {
    const page = await exported(t, 'ctf.json', '#t=12');
    const state = await stateAt('ctf.json', 12, 'w2');
    await assertBoardAt(page, 12, state);
    assert.equal(await copiedBy(page, button(page, 'Copy state of seat w2')), state);
    assert.equal(await page.locator('.score-names').last().textContent(), '<img src=x>');
    await button(page, /^Step forward/).click();
    assert.match(await copiedBy(page, button(page, /Copy a link/)), /ctf\.json\.html#t=13$/);
    await audit(page);
  });

  await t.test('Diplomacy, with a model’s call', async (t) => {
    const replay = JSON.parse(readFileSync(file('diplomacy.json'), 'utf8'));
    replay.annex.seats[0].calls = [CALL];
    arena.write('model.json', JSON.stringify(replay));
    const page = await exported(t, 'model.json', '#t=0', { ...PHONE, colorScheme: 'dark' });
    await page.getByText('1,234 tokens in, 56 out, 2.5 s').waitFor();
    await page.getByText('Prompt', { exact: true }).click();
    await Promise.all([CALL.prompt, CALL.reply].map((text) => page.getByText(text).waitFor()));
    await audit(page);

    await page.getByRole('slider').fill('27');
    assert.equal(await copiedBy(page, button(page, 'Copy state of seat 2')), await stateAt('model.json', 28, 2));
  });

  await t.test('in a frame, as a notebook shows it', async (t) => {
    const source = readFileSync(file('ctf.json.html'), 'utf8').replaceAll('&', '&amp;').replaceAll('"', '&quot;');
    const notebook = `<iframe sandbox="allow-scripts" width="1000" height="800" srcdoc="${source}"></iframe>`;
    const address = String(pathToFileURL(arena.write('notebook.html', notebook)));
    const page = await visit(t, arena, address, { tolerated: /Clipboard API has been blocked/ });
    const viewer = page.frames()[1];
    await viewer.getByRole('slider').fill('12');
    await button(viewer, /Copy a link/).click();
    assert.match(await viewer.evaluate(() => location.hash), /^#t=\d+$/);
  });

  await t.test('a damaged one says so', async (t) => {
    const html = readFileSync(file('ctf.json.html'), 'utf8').replace(/(id="timeline">.{200}).{40}/, '$1');
    const page = await visit(t, arena, String(pathToFileURL(arena.write('damaged.html', html))));
    assert.match(await page.getByRole('alert').textContent(), /^This exported replay is damaged/);
  });
});
