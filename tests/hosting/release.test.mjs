// scripts/build-release, given the binary under test.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { machine, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { PATIENCE_MS } from '../browser/arena.mjs';

const PATIENT = { encoding: 'utf8', stdio: 'pipe', timeout: PATIENCE_MS, killSignal: 'SIGKILL' };
const run = (program, args, options) => execFileSync(program, args, { ...PATIENT, ...options });

const SCRIPT = resolve(import.meta.dirname, '../../scripts/build-release');
const BINARY = resolve(process.env.TILTYARD_BIN ?? 'target/debug/tiltyard');
const VERSION = run(BINARY, ['--version']).trim().split(' ')[1];
/** One of the names that `cargo binstall` tries unasked, for an archive and for the folder in it. */
const NAME = `tiltyard-${machine()}-unknown-linux-gnu-v${VERSION}`;

const scratch = mkdtempSync(join(tmpdir(), 'tiltyard-release-'));
after(() => rmSync(scratch, { recursive: true }));

function pack(folder, binary, umask = '022') {
  const out = join(scratch, folder);
  const args = ['-c', `umask ${umask}; exec "$@"`, 'sh', SCRIPT, out, '--binary', binary, '--fast'];
  // The build has fetched every crate that is in the binary.
  const env = { ...process.env, CARGO_NET_OFFLINE: 'true' };
  const { error, status, stderr } = spawnSync('sh', args, { ...PATIENT, cwd: scratch, env });
  assert.ifError(error);
  return { out, status, stderr };
}

/** A program that does nothing but give a version. */
function standIn(version) {
  const path = join(scratch, `stand-in-${version}`);
  writeFileSync(path, `#!/bin/sh\necho tiltyard ${version}\n`);
  chmodSync(path, 0o700);
  return path;
}

test('the archive has its checksum and licences, and its binary plays in an empty folder', () => {
  const { out, status, stderr } = pack('real', BINARY);
  assert.equal(status, 0, stderr);
  assert.deepEqual(readdirSync(out).sort(), [`${NAME}.tar.gz`, `${NAME}.tar.gz.sha256`]);
  const checked = run('sha256sum', ['--check', `${NAME}.tar.gz.sha256`], { cwd: out });
  assert.ok(checked.startsWith(`${NAME}.tar.gz: `), checked);

  const cwd = join(scratch, 'empty');
  mkdirSync(cwd);
  run('tar', ['-xzf', join(out, `${NAME}.tar.gz`)], { cwd });
  assert.deepEqual(readdirSync(cwd), [NAME]);
  for (const [file, text] of [
    ['LICENSE', /MIT License/],
    ['licenses/crates.txt', /^tokio \S+: MIT$/m],
    ['licenses/crates.txt', /quickjs\/LICENSE\n\n[^=]*Fabrice Bellard/],
    ['licenses/fonts-of-the-site.txt', /SIL Open Font License/],
    ['licenses/font-of-pictures.txt', /SIL Open Font License/],
    ['licenses/glibc.txt', /GNU LESSER GENERAL PUBLIC LICENSE/],
    ['deploy/tiltyard.service', /^ExecStart=/m],
    ['deploy/nginx.conf', /proxy_pass/],
    ['docs/hosting.md', /tiltyard\.service/],
    ['examples/exec/agent.py', /import/],
  ]) {
    assert.ok(text.test(readFileSync(join(cwd, NAME, file), 'utf8')), `${file} lacks ${text}`);
  }

  // With no PATH there is no Node, so the binary starts itself as the bots' engine.
  const tiltyard = (line) => run(join(cwd, NAME, 'tiltyard'), line.split(' '), { cwd, env: { HOME: cwd } });
  tiltyard('bot new mine.js');
  tiltyard('match ctf --west mine.js --east rusher --max-ticks 20 --replay game.json');
  assert.match(readFileSync(join(cwd, 'game.json'), 'utf8'), /quickjs/i);
  tiltyard('replay verify game.json');
});

test('the same files make the same archive, whatever the umask', () => {
  const [first, second] = ['022', '077'].map((umask) => {
    const { out, status, stderr } = pack(umask, standIn(VERSION), umask);
    assert.equal(status, 0, stderr);
    return readFileSync(join(out, `${NAME}.tar.gz.sha256`), 'utf8');
  });
  assert.equal(first, second);
});

test('a binary of another version is refused, and nothing is left behind', () => {
  const { out, status, stderr } = pack('refused', standIn('0.0.0'));
  assert.equal(status, 1);
  assert.match(stderr, /tiltyard 0\.0\.0/);
  assert.deepEqual(readdirSync(out), []);
});
