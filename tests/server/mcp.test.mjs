// The official MCP client, told only the server's address, registers and plays whole games.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const data = mkdtempSync(join(tmpdir(), 'tiltyard-mcp-'));
let server;
let address;

before(async () => {
  const args = ['serve', '--listen', '127.0.0.1:0', '--data', data, '--turn-deadline-ms', '60000'];
  server = spawn(process.env.TILTYARD_BIN, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(server.stdout), 'line');
  address = line.replace('Listening on ', '');
});

after(async () => {
  server.kill();
  await once(server, 'exit');
  rmSync(data, { recursive: true });
});

async function connect(context, headers) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', address), { requestInit: { headers } }));
  context.after(() => client.close());
  return client;
}

async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, false, result.content[0].text);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return result.structuredContent;
}

async function play(client, credentials, choose) {
  for (let after = 0; ; ) {
    for (const message of (await call(client, 'next', { ...credentials, after })).messages) {
      assert.equal(message.seq, ++after);
      if (message.type === 'match_end') return message;
      if (message.type !== 'your_turn') continue;
      const { match_id, turn_id } = message;
      const reply = await call(client, 'move', { ...credentials, match_id, turn_id, ...choose(message) });
      assert.deepEqual(reply, { type: 'ack', match_id, turn_id });
    }
  }
}

test('a free Diplomacy game, with the key as an argument', { timeout: 120_000 }, async (context) => {
  const client = await connect(context);
  assert.match(client.getInstructions(), /register/);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.find(({ name }) => name === 'move').inputSchema.required, ['match_id', 'turn_id', 'action']);
  const rules = await client.callTool({ name: 'rules', arguments: { game: 'diplomacy' } });
  assert.match(rules.content[0].text, /legal_actions/);

  const { api_key } = await call(client, 'register', { name: 'model' });
  const { table } = await call(client, 'open_table', { api_key, game: 'diplomacy', options: { years: 3 } });
  await call(client, 'join', { api_key, table, fill: 'house' });
  const end = await play(client, { api_key }, ({ visible_state }) =>
    visible_state.phase === 'orders' ? { action: 'orders', orders: [] } : { action: 'broadcast', message: 'Peace?' },
  );
  assert.equal(end.ranking.length, 5);
  assert.deepEqual((await (await fetch(address + end.replay)).json()).faults, []);
  assert.equal((await call(client, 'matches', { player: 'model' })).matches[0].status, 'finished');
});

test('Capture the Flag, with the key in a header', { timeout: 120_000 }, async (context) => {
  const anonymous = await connect(context);
  const refusal = await anonymous.callTool({ name: 'me', arguments: {} });
  assert.deepEqual([refusal.isError, refusal.structuredContent.code], [true, 'unauthorized']);

  const { api_key } = await call(anonymous, 'register', { name: 'runner' });
  const client = await connect(context, { Authorization: `Bearer ${api_key}` });
  const { table } = await call(client, 'open_table', { game: 'ctf', options: { max_ticks: 10 } });
  await call(client, 'join', { table, fill: 'house' });
  assert.equal((await play(client, {}, () => ({ action: 'right' }))).result.tick, 10);
});
