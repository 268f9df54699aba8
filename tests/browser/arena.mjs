// A real server on a fresh store, and the system's Chromium.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

export const PATIENCE_MS = 45_000;

/** @param {...string} names */
export function findProgram(...names) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`no ${names[0]} on PATH`);
}

export const findChromium = () => findProgram('chromium', 'chromium-browser', 'google-chrome');

/**
 * Starts a process whose complaints are shown. If it had our own standard error, the test runner would wait for it
 * even after a suite's time is up.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function launch(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  child.stderr.on('data', (text) => process.stderr.write(text));
  return child;
}

/**
 * Ends a process and waits for that. A gentler signal can be missed: nginx sleeps through one that comes just as it
 * goes idle.
 * @param {import('node:child_process').ChildProcess | undefined} child
 */
export async function kill(child) {
  if (child?.kill('SIGKILL')) await once(child, 'exit');
}

export class Arena {
  folder = mkdtempSync(join(tmpdir(), 'tiltyard-browser-'));
  #binary;
  #options = { cwd: this.folder, env: { ...process.env, TILTYARD_DATA: 'data', TILTYARD_ROSTER: 'bots.json' } };
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #server;
  /** @type {import('playwright-core').Browser | undefined} */
  #browser;
  url = '';
  /** The link that opens the site as its operator. */
  operatorLink = '';
  /** How many times the server has been killed. */
  kills = 0;

  constructor(binary = process.env.TILTYARD_BIN ?? 'target/debug/tiltyard') {
    this.#binary = resolve(binary);
  }

  async open() {
    [this.#browser] = await Promise.all([chromium.launch({ executablePath: findChromium() }), this.serve()]);
  }

  async close() {
    await Promise.all([this.#browser?.close(), this.kill()]);
    rmSync(this.folder, { recursive: true, force: true });
  }

  /**
   * Starts the server, at the same address if it has run before.
   * @param {...string} flags
   */
  async serve(...flags) {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const server = launch(this.#binary, ['serve', '--listen', listen, ...flags], this.#options);
    this.#server = server;
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    const address = async () => /http:\S+/.exec((await lines.next()).value)?.[0] ?? assert.fail('no server started');
    [this.url, this.operatorLink] = [await address(), await address()];
  }

  async kill() {
    this.kills++;
    await kill(this.#server);
  }

  /**
   * Runs the command line on the same store, and gives its output.
   * @param {...(string | number)} args
   */
  async cli(...args) {
    const options = { ...this.#options, maxBuffer: 64 << 20, timeout: PATIENCE_MS };
    return (await promisify(execFile)(this.#binary, args.map(String), options)).stdout.trim();
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @param {string} [key]
   * @returns {Promise<any>}
   */
  async api(path, body, key) {
    const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
    const response = await fetch(this.url + path, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers,
    });
    assert.ok(response.ok, `${path}: ${await response.clone().text()}`);
    return response.json();
  }

  /**
   * @param {string} name
   * @param {string | Buffer} contents
   */
  write(name, contents) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  }

  /** @param {import('playwright-core').BrowserContextOptions} options */
  async newPage(options = {}) {
    assert.ok(this.#browser, 'the arena is not open');
    const context = await this.#browser.newContext({
      baseURL: this.url,
      viewport: { width: 1440, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    return context.newPage();
  }
}
