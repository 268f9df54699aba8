// deploy/nginx.conf in a real nginx. Only its ports and its certificate's folder are changed.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { Arena, findProgram, PATIENCE_MS } from '../browser/arena.mjs';
import { freePort } from '../browser/wires.mjs';

const HOST = 'arena.example.org';
const PATIENT = { timeout: PATIENCE_MS };
const arena = new Arena();
let nginx;
let tls;

/** A request through the proxy, from one of this machine's loopback addresses. */
async function ask(localAddress, path, body, headers) {
  const options = { ...tls, path, localAddress, method: body ? 'POST' : 'GET', agent: false };
  const asking = request({ ...options, headers: { ...tls.headers, ...headers } });
  return (await once(asking.end(JSON.stringify(body)), 'response'))[0];
}

const register = (address, name, headers) => ask(address, '/api/agents', { name }, headers);

before(async () => {
  await arena.serve('--public-host', HOST, '--registrations-per-hour', '1');
  const files = ['-keyout', 'privkey.pem', '-out', 'fullchain.pem'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'];
  execFileSync('openssl', ['req', '-x509', ...key, '-subj', `/CN=${HOST}`, ...files], {
    cwd: arena.folder,
    stdio: 'ignore',
  });
  const port = await freePort();
  const sample = readFileSync(join(import.meta.dirname, '../../deploy/nginx.conf'), 'utf8')
    .replaceAll(/listen \[::\].*/g, '')
    .replace('listen 80', `listen unix:${arena.folder}/plain`)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('127.0.0.1:7878', new URL(arena.url).host)
    .replaceAll(`/etc/letsencrypt/live/${HOST}/`, '');
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path .;`);
  const settings = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http { access_log off; ${folders.join(' ')}\n${sample} }`;
  const flags = ['-p', arena.folder, '-e', 'stderr', '-c', arena.write('nginx.conf', settings)];
  nginx = spawn(findProgram('nginx'), flags, { stdio: ['ignore', 'ignore', 'inherit'] });
  const ca = readFileSync(join(arena.folder, 'fullchain.pem'));
  tls = { host: '127.0.0.1', port, servername: HOST, ca, headers: { host: HOST, origin: `https://${HOST}` } };
  while (!(await ask('127.0.0.1', '/healthz').catch(() => null))?.resume()) {
    assert.equal(nginx.exitCode, null, 'nginx did not start');
    await sleep(20);
  }
}, PATIENT);

after(async () => {
  if (nginx?.kill()) await once(nginx, 'exit');
  await arena.close();
});

test('each visitor has a limit of its own, and cannot claim to be another', PATIENT, async () => {
  const statuses = [];
  for (const [address, name, headers] of [
    ['127.0.0.2', 'ada'],
    ['127.0.0.2', 'bo'],
    ['127.0.0.2', 'cy', { 'x-forwarded-for': '127.0.0.9' }],
    ['127.0.0.3', 'di'],
  ]) {
    statuses.push((await register(address, name, headers)).resume().statusCode);
  }
  assert.deepEqual(statuses, [201, 429, 429, 201]);
});

test('a WebSocket plays, and an event stream arrives while the match is live', PATIENT, async (t) => {
  const { api_key } = await json(await register('127.0.0.4', 'eve'));
  const socket = new WebSocket(`wss://127.0.0.1:${tls.port}/ws`, tls);
  t.after(() => socket.terminate());
  const turn = new Promise((resolve) => {
    socket.on('message', (text) => JSON.parse(text).type === 'your_turn' && resolve(JSON.parse(text)));
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'hello', api_key }));
  socket.send(JSON.stringify({ type: 'join', game: 'diplomacy', fill: 'house' }));

  const events = await ask('127.0.0.5', `/api/matches/${(await turn).match_id}/events`);
  t.after(() => events.destroy());
  assert.match(String((await once(events, 'data'))[0]), /^event: match$/m);
});
