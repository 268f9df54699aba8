// deploy/nginx.conf in a real nginx.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { WebSocket } from 'ws';
import { Arena, PATIENCE_MS } from '../browser/arena.mjs';
import { freePort, startProxy } from '../browser/wires.mjs';

const HOST = 'arena.example.org';
const PATIENT = { timeout: PATIENCE_MS };
const arena = new Arena();
let proxy;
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
  const port = await freePort();
  proxy = await startProxy(arena, HOST, port);
  const headers = { host: HOST, origin: `https://${HOST}` };
  tls = { host: '127.0.0.1', port, servername: HOST, ca: proxy.certificate, headers };
}, PATIENT);

after(async () => {
  await proxy?.close();
  await arena.close();
}, PATIENT);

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
