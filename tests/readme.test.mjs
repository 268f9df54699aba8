// The README as a newcomer meets it: its commands in an empty folder, and the manual's links.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { launch } from './browser/arena.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PATIENCE_MS = 120_000;
const FENCED = /^ *```(.*)\n([\s\S]*?)^ *```$/gm;

const scratch = mkdtempSync(join(tmpdir(), 'tiltyard-readme-'));
after(() => rmSync(scratch, { recursive: true, force: true }));
const [bin, home, folder] = ['bin', 'home', 'tour'].map((name) => join(scratch, name));
for (const path of [bin, home, folder]) mkdirSync(path);
symlinkSync(resolve(process.env.TILTYARD_BIN ?? 'target/debug/tiltyard'), join(bin, 'tiltyard'));

// None of our environment, so no API key, roster or store. A version manager's Node would need the real home.
const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
const newcomer = { cwd: folder, env: { PATH, HOME: home }, timeout: PATIENCE_MS };

/** Gives a command's output, and fails unless it exits with 0. */
const shell = async (command) => (await promisify(execFile)('sh', ['-c', command], newcomer)).stdout;
const written = (name) => readFileSync(join(folder, name), 'utf8');
const page = (path) => readFileSync(resolve(ROOT, path), 'utf8');

/** What a command must lead to, by how it begins. Each is given the command's output. */
const OUTCOMES = {
  'tiltyard bot new': () => assert.match(written('my-bot.js'), /module\.exports = /),
  'tiltyard match ctf': async (output) => {
    assert.match(output, /^Seed \d+: .*my-bot/);
    assert.deepEqual(JSON.parse(written('game.json')).faults, []);
    assert.match(await shell('tiltyard replay verify game.json'), /: ok, \d+ steps/);
  },
  'tiltyard replay export': () => assert.match(written('game.html'), /^<!doctype html>.*<script/is),
  'tiltyard tournament ctf': async (output) => {
    assert.match(output, /^1 +squad +\d+ +\d+ to \d+ /m);
    const { finished, standings } = JSON.parse(await shell('tiltyard history show 1 --json'));
    assert.ok(finished);
    const faults = Object.fromEntries(standings.map(({ name, faults }) => [name, faults]));
    assert.deepEqual(faults, { 'my-bot': 0, rusher: 0, squad: 0 });
    assert.ok(existsSync(join(home, '.local/share/tiltyard/tiltyard.db')));
  },
  'tiltyard match diplomacy': (output) => {
    assert.match(output, /^Seed \d+: .* (wins|share the win)/);
    assert.equal(output.match(/^\d +\d +(Red|Blue|Green|Yellow|Violet) /gm)?.length, 5);
  },
  'tiltyard study new': () => assert.match(written('trust.toml'), /^\[\[players\]\]$/m),
  'tiltyard study trust.toml --dry-run': (output) =>
    assert.match(output, /^[1-9]\d* games in 1 tournament, with about [1-9]\d* calls and [1-9]\d* tokens/),
};

const SERVE = 'cargo run --release -- serve';

/** The commands that are not run here, each with the file that covers it and what that file must still hold. */
const COVERED_ELSEWHERE = {
  'cargo install --locked --path .': ['scripts/check-install', 'cargo install'],
  'scripts/test': ['.ci/run', 'scripts/test'],
};

const blocks = [...page('README.md').matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
const commands = blocks
  .filter(({ language }) => language === 'sh')
  .flatMap(({ code }) => code.replace(/(^|\s)#.*/g, '').split(/\n|&&/))
  .map((command) => command.trim())
  .filter(Boolean);
const tour = commands.filter((command) => command !== SERVE && !Object.hasOwn(COVERED_ELSEWHERE, command));
const beginningOf = (command) => Object.keys(OUTCOMES).find((beginning) => command.startsWith(beginning));

test('every command and example in the README is covered, here or elsewhere', () => {
  assert.deepEqual(
    tour.map((command) => beginningOf(command) ?? `no outcome for: ${command}`),
    Object.keys(OUTCOMES),
  );
  for (const [command, [file, holds]] of Object.entries(COVERED_ELSEWHERE)) {
    assert.ok(commands.includes(command), `the README lacks ${command}`);
    assert.ok(page(file).includes(holds), `${file} does not cover ${command}`);
  }
  assert.deepEqual(new Set(blocks.map(({ language }) => language)), new Set(['sh', 'python']));
  assert.match(page('crates/python/tests/test_arena.py'), /README\.md/, 'nothing runs the Python example');
});

test('the tour runs in an empty folder', async (t) => {
  for (const command of tour) {
    await t.test(command, async () => {
      const expect = OUTCOMES[beginningOf(command)] ?? assert.fail('say in OUTCOMES what this must lead to');
      await expect(await shell(command));
    });
  }
});

test('the arena starts, its link opens the site as its operator, and Ctrl-C stops it', async (t) => {
  assert.ok(commands.includes(SERVE), `the README lacks ${SERVE}`);
  // The binary stands for `cargo run`, and the usual port may be taken.
  const words = [...SERVE.split(' -- ')[1].split(' '), '--listen', '127.0.0.1:0'];
  const server = launch('tiltyard', words, newcomer);
  t.after(() => server.kill('SIGKILL'));
  let link;
  for await (const line of createInterface(server.stdout)) {
    link = /http:\S+#key=\S+/.exec(line)?.[0];
    if (link) break;
  }
  assert.ok(link, 'it printed no link');

  const site = await fetch(link, { headers: { accept: 'text/html' } });
  assert.equal(site.status, 200);
  assert.match(await site.text(), /<title>[^<]*Tiltyard/);
  const headers = { authorization: `Bearer ${link.split('#key=')[1]}` };
  assert.equal((await fetch(new URL('/api/operator/actions', link), { headers })).status, 200);

  server.kill('SIGINT');
  assert.deepEqual(await once(server, 'exit'), [0, null]);
});

/** A page's anchors, as GitHub makes them from its headings. */
function anchorsOf(path) {
  const headings = [
    ...page(path)
      .replace(FENCED, '')
      .matchAll(/^#+ (.*)/gm),
  ];
  const slugs = headings.map(([, words]) =>
    words
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

/** A page's relative links, each with the full path that it leads to. */
function linksOf(path) {
  const prose = page(path)
    .replace(FENCED, '')
    .replace(/`[^`\n]*`/g, '');
  const targets = [...prose.matchAll(/\]\(([^)\s]*)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [file, anchor] = target.split('#');
      return { target, anchor, file: resolve(ROOT, file ? join(dirname(path), file) : path) };
    });
}

const manual = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));

test('every relative link leads to a file, and every anchor to a heading', () => {
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  const broken = ['README.md', 'CHANGELOG.md', ...manual].flatMap((path) =>
    linksOf(path)
      .filter(isBroken)
      .map(({ target }) => `${path}: ${target}`),
  );
  assert.deepEqual(broken, []);
});

test('the manual’s index lists every page', () => {
  const listed = linksOf('docs/README.md').map(({ file }) => file);
  const unlisted = manual.filter((path) => !listed.includes(resolve(ROOT, path)));
  assert.deepEqual(unlisted, ['docs/README.md']);
});
