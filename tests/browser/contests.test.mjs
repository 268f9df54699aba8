// Contests, for people who never open a terminal.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Arena } from './arena.mjs';
import { audit, button, copiedBy, MARKUP, PHONE, visit } from './support.mjs';

const arena = new Arena();
const REFUSED = /status of 4\d\d/;
const TALKER = "module.exports = (s) => (console.log('zebra at', s.tick), 'stay');";

before(() => arena.open());
after(() => arena.close());

async function create(t, title, fillIn) {
  const page = await visit(t, arena, arena.operatorLink, { tolerated: REFUSED });
  await page.getByRole('link', { name: 'Contests' }).click();
  await page.getByLabel('Title').fill(title);
  await fillIn(page);
  await audit(page);
  await button(page, 'Create the contest').click();
  await page.getByRole('heading', { name: `Organising ${title}` }).waitFor();
  return page;
}

async function upload(page, name, source, expected) {
  await page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(source) });
  await page.getByText(expected).first().waitFor();
}

async function confirm(page, opener, agreement) {
  await button(page, opener).click();
  await button(page.getByRole('dialog'), agreement).click();
}

async function downloaded(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return file.path();
}

async function accept(t, link, options) {
  const page = await visit(t, arena, link, { tolerated: REFUSED, ...options });
  await button(page, 'Accept the invitation').click();
  await page.getByText('You have uploaded nothing yet.').waitFor();
  return page;
}

test('a class plays Capture the Flag from its invitations to the final', async (t) => {
  const teacher = await create(t, 'Zoë’s Spring Cup', async (page) => {
    for (const [label, value] of Object.entries({ Size: 1, 'Max ticks': 60, Width: 11, Height: 9 }))
      await page.getByLabel(label, { exact: true }).fill(String(value));
    await page.getByLabel('Rounds of the final').fill('2');
  });
  assert.match(teacher.url(), /\/contests\/zoe-s-spring-cup\/organiser$/);
  await upload(teacher, 'class.csv', 'Ada,1\nBo,2\n', 'none is headed');
  await upload(teacher, 'class.csv', `Name;Form\r\nAda;1\r\n${MARKUP};1\r\nCy;2\r\n`, '3 invitations ready');
  await confirm(teacher, 'Withdraw: Cy', 'Withdraw it');
  await teacher.getByText('0 of 2 invitations used.').waitFor();
  const linkOf = (name) => copiedBy(teacher, button(teacher, `Copy the link for ${name}`));
  const [adasLink, othersLink] = [await linkOf('Ada'), await linkOf(MARKUP)];

  const ada = await accept(t, adasLink);
  await upload(ada, 'bot.js', TALKER, 'Version 1 passed');
  await ada.getByText('Version 1 is rated').waitFor();
  await upload(ada, 'bot.js', 'module.exports = (', 'Version 2 did not pass');
  await teacher.getByText('Version 2 did not pass').waitFor();
  await upload(ada, 'bot.js', readFileSync('crates/ctf/bots/rusher.js'), 'Version 3 is rated');
  await button(ada, 'Make it play: version 1').click();
  await ada.getByText('Version 1 is rated').waitFor();
  await button(ada, 'Try: version 3').click();
  await ada.getByLabel('Against').selectOption('Your version 1');
  await button(ada, 'Play').click();
  await ada.locator('.entry-panel .result-link').waitFor();
  assert.ok(!(await ada.locator('main').textContent()).includes('tya_'), 'her key is on the screen');
  await ada.goto('about:blank');
  await ada.goto(adasLink);
  await ada.getByText('Your entry: Ada').waitFor();
  await audit(ada);

  const other = await accept(t, othersLink, { ...PHONE, colorScheme: 'dark' });
  const starter = await downloaded(other, other.getByRole('link', { name: 'Python' }));
  await upload(other, 'bot.py', readFileSync(starter), 'Version 1 is rated');
  await audit(other);
  await other.evaluate((link) => location.assign(link), adasLink);
  await other.getByText('has been used').waitFor();

  await ada.getByRole('row', { name: /Plays/ }).getByRole('link', { name: 'Losses' }).click();
  await ada
    .getByRole('link', { name: /^Replay game/ })
    .first()
    .click();
  await ada.locator('.viewer').waitFor();
  const readsLogs = async (page) =>
    readFileSync(await downloaded(page, page.getByRole('link', { name: 'Replay', exact: true })), 'utf8').includes(
      'zebra at',
    );
  await other.goto(ada.url());
  assert.deepEqual([await readsLogs(ada), await readsLogs(other)], [true, false]);
  await teacher.goto(ada.url());
  await confirm(teacher, 'Void this game', 'Void it');
  await teacher.getByText('This game does not count').waitFor();

  await teacher.goto('/contests/zoe-s-spring-cup/organiser');
  await confirm(teacher, 'New link: Ada', 'Replace the link');
  const newLink = await copiedBy(teacher, button(teacher, 'Copy the link'));
  await button(teacher, 'Close').click();
  await ada.goto('/contests/zoe-s-spring-cup');
  await ada.getByText('no longer works').waitFor();
  await ada.goto(newLink);
  await ada.getByText('Your entry: Ada').waitFor();
  assert.ok(!ada.url().includes('#'));

  await button(teacher, 'Look for suspicious pairs').click();
  await teacher.getByText('No pair looks suspicious.').waitFor();
  await audit(teacher);
  await confirm(teacher, 'Close now', 'Close it');
  await ada.getByText('You finished in place 2 of 2').waitFor();
  assert.equal(await ada.locator('.drop').isVisible(), false);

  await teacher.getByText('The contest is over.').waitFor();
  assert.match(readFileSync(await downloaded(teacher, button(teacher, 'Results, as CSV')), 'utf8'), /\n2,Ada,final,/);
  execFileSync('python3', [
    '-m',
    'zipfile',
    '-e',
    await downloaded(teacher, button(teacher, 'Static site')),
    arena.folder,
  ]);
  await other.goto(pathToFileURL(join(arena.folder, 'site/index.html')).href);
  await other.getByRole('rowheader', { name: MARKUP }).waitFor();
  await audit(other);
  await other.getByRole('link', { name: 'Replay' }).first().click();
  await other.locator('.viewer').waitFor();
  await other.getByRole('link', { name: 'Standings' }).click();
  await other.getByText('The final standings').waitFor();
});

test('anyone enters an open contest of Diplomacy, whose sources are published at its end', async (t) => {
  const organiser = await create(t, 'Open table', async (page) => {
    for (const choice of ['Diplomacy', 'Anyone', 'Publish the final’s sources']) await page.getByLabel(choice).check();
    await page.getByLabel('Years').fill('2');
    await page.getByLabel('Rounds of the final').fill('2');
  });
  const starter = readFileSync('crates/diplomacy/assets/starter.js', 'utf8');
  const page = await visit(t, arena, '/contests/open-table', { tolerated: REFUSED });
  for (const name of ['Eve', 'Flo']) {
    await page.getByLabel('Your name').fill(name);
    await button(page, 'Enter').click();
    await page.getByText('Or paste its source').click();
    assert.equal(await page.getByLabel('Source', { exact: true }).inputValue(), '');
    await page.getByLabel('Source', { exact: true }).fill(`${starter}// by ${name}`);
    await button(page, 'Upload').click();
    await page.getByText('Version 1 is rated').waitFor();
    await confirm(page, 'Sign out', 'Sign out');
  }

  await button(organiser, 'Rename: Flo').click();
  await organiser.getByLabel('New name').fill('eve');
  await organiser.keyboard.press('Enter');
  await organiser.getByText('Someone else in this contest has the name').waitFor();
  await button(organiser, 'Close').click();
  await confirm(organiser, 'Remove: Flo', 'Remove');
  await page.getByRole('rowheader', { name: /^Flo/ }).first().waitFor({ state: 'detached' });
  await button(organiser, 'Put back: Flo').click();
  await button(organiser, 'Set the deadline').click();
  await organiser.getByLabel('It closes at').fill('2999-01-31T17:00');
  await button(organiser, 'Set it').click();
  await page.getByText(/Open until .*31 Jan 2999.*17:00/).waitFor();

  await confirm(organiser, 'Close now', 'Close it');
  await page.getByRole('heading', { name: 'Final standings' }).waitFor();
  await audit(page);
  await button(page, 'The source of Flo').click();
  await page.getByText('// by Flo').waitFor();
});
