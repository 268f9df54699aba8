// What can stand between a browser and the server: a cable that can be cut, and nginx with TLS.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram, kill } from './arena.mjs';

/** @param {import('node:net').Server} server */
async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

/**
 * Passes connections on to `url`. A cut tells neither end, and what it has cut stays dead.
 * @param {string} url
 */
export async function layCable(url) {
  /** @type {Set<import('node:net').Socket>} */
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    if (!isCut) near.pipe(far).pipe(near);
  });
  return {
    url: `http://127.0.0.1:${await listen(server)}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.unpipe();
    },
    mend() {
      isCut = false;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/**
 * deploy/nginx.conf in front of an arena. Only its ports and its certificate's folder are changed.
 * @param {import('./arena.mjs').Arena} arena
 * @param {string} host The name in the certificate.
 * @param {number} port
 */
export async function startProxy(arena, host, port) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'];
  const files = ['-keyout', 'privkey.pem', '-out', 'fullchain.pem'];
  execFileSync('openssl', ['req', '-x509', ...key, '-subj', `/CN=${host}`, ...files], {
    cwd: arena.folder,
    stdio: 'ignore',
  });
  const sample = readFileSync(join(import.meta.dirname, '../../deploy/nginx.conf'), 'utf8')
    .replaceAll(/listen \[::\].*/g, '')
    .replace('listen 80', `listen unix:${arena.folder}/plain`)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('127.0.0.1:7878', new URL(arena.url).host)
    .replaceAll('/etc/letsencrypt/live/arena.example.org/', '');
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path .;`);
  const settings = `daemon off; master_process off; pid nginx.pid; error_log nginx.log; events {}
    http { access_log off; ${folders.join(' ')}\n${sample} }`;
  const flags = ['-p', arena.folder, '-e', 'nginx.log', '-c', arena.write('nginx.conf', settings)];
  const nginx = spawn(findProgram('nginx'), flags, { stdio: 'ignore' });
  while (!(await isListening(port))) {
    assert.equal(nginx.exitCode, null, readFileSync(join(arena.folder, 'nginx.log'), { encoding: 'utf8', flag: 'a+' }));
    await sleep(20);
  }
  return { certificate: readFileSync(join(arena.folder, 'fullchain.pem')), close: () => kill(nginx) };
}

/** @param {number} port */
function isListening(port) {
  const probe = connect(port, '127.0.0.1');
  return once(probe, 'connect').then(
    () => Boolean(probe.destroy()),
    () => false,
  );
}
