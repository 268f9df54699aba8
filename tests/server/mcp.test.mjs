// The official MCP client, told only the server's address, registers and plays whole games.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { kill, launch } from '../browser/arena.mjs';

const data = mkdtempSync(join(tmpdir(), 'tiltyard-mcp-'));
let server;
let address;

async function start(listen) {
  const args = ['serve', '--listen', listen, '--data', data, '--turn-deadline-ms', '60000'];
  server = launch(process.env.TILTYARD_BIN, args);
  const [line] = await once(createInterface(server.stdout), 'line');
  address = line.replace('Listening on ', '');
}

before(() => start('127.0.0.1:0'));

after(async () => {
  await kill(server);
  rmSync(data, { recursive: true });
});

async function connect(context, headers) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', address), { requestInit: { headers } }));
  context.after(() => client.close());
  return client;
}

/** The calls that a client has made, and the bytes of their arguments and results. */
const traffic = new Map();

async function counted(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, false, result.content[0].text);
  const { calls, bytes } = traffic.get(client) ?? { calls: 0, bytes: 0 };
  traffic.set(client, { calls: calls + 1, bytes: bytes + Buffer.byteLength(JSON.stringify([args, result])) });
  return result;
}

async function call(client, name, args) {
  const result = await counted(client, name, args);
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

const chatter = (givesOrders) =>
  givesOrders ? { action: 'orders', orders: [] } : { action: 'broadcast', message: 'Peace?' };

/** Plays as a model would, by the text alone. Gives the number of turns, and the last text. */
async function playInWords(client, credentials) {
  for (let turns = 0, args = {}; ; ) {
    const { content, structuredContent } = await counted(client, 'play', { ...credentials, ...args });
    assert.deepEqual([content.length, structuredContent], [1, undefined]);
    const [{ text }] = content;
    const [, after, what] = text.match(/play with after=(\d+) and (your|no) action\.$/) ?? [];
    if (!after) return { turns, text };
    turns += what === 'your' ? 1 : 0;
    args = { after: Number(after), ...(what === 'your' && chatter(text.includes('# Your turn: orders'))) };
  }
}

test('`play` takes one call a turn, and under a quarter of the bytes', { timeout: 120_000 }, async (context) => {
  const ways = {
    async messages(client, credentials) {
      let turns = 0;
      await play(client, credentials, ({ visible_state }) => ++turns && chatter(visible_state.phase === 'orders'));
      return turns;
    },
    words: async (client, credentials) => (await playInWords(client, credentials)).turns,
  };
  const costs = {};
  for (const [name, way] of Object.entries(ways)) {
    const client = await connect(context);
    const { api_key } = await call(client, 'register', { name });
    const { table } = await call(client, 'open_table', { api_key, game: 'diplomacy', options: { years: 4 } });
    await call(client, 'join', { api_key, table, fill: 'house' });
    traffic.delete(client);
    const turns = await way(client, { api_key });
    costs[name] = { turns, ...traffic.get(client) };
  }
  context.diagnostic(JSON.stringify(costs));
  const { words, messages } = costs;
  assert.equal(words.calls, words.turns + 1);
  // A power that is eliminated has fewer turns.
  assert.ok(words.bytes / words.turns < messages.bytes / messages.turns / 4);
});

test('`tiltyard mcp`, started as its --config says, before the arena is', { timeout: 120_000 }, async (context) => {
  const args = ['mcp', address, '--name', 'Ada & co', '--data', 'desktop', '--config'];
  const { mcpServers } = JSON.parse(execFileSync(process.env.TILTYARD_BIN, args, { cwd: data }));
  const open = async () => {
    const client = new Client({ name: 'desktop', version: '1' });
    await client.connect(new StdioClientTransport({ ...mcpServers.tiltyard, stderr: 'ignore' }));
    context.after(() => client.close());
    return client;
  };
  await kill(server);
  const client = await open();
  const { tools } = await client.listTools();
  assert.doesNotMatch(JSON.stringify(tools), /api_key/);
  assert.equal(tools.find(({ name }) => name === 'play').inputSchema.properties.orders.type, 'array');
  const refusal = await client.callTool({ name: 'me', arguments: {} });
  assert.ok(refusal.isError);
  assert.match(refusal.content[0].text, /cannot reach the arena/);

  await start(new URL(address).host);
  const { table } = await call(client, 'open_table', { game: 'diplomacy', options: { years: 1 } });
  await call(client, 'join', { table, fill: 'house' });
  const { agent_id } = await call(client, 'me', {});
  await client.close();

  const reopened = await open();
  const me = await call(reopened, 'me', {});
  assert.deepEqual([me.agent_id, me.name], [agent_id, 'Ada & co']);
  const { turns, text } = await playInWords(reopened, {});
  assert.equal(turns, 3);
  assert.match(text, /is over/);
});

test('a free Diplomacy game, with the key as an argument', { timeout: 120_000 }, async (context) => {
  const client = await connect(context);
  assert.match(client.getInstructions(), /join/);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.find(({ name }) => name === 'move').inputSchema.required, ['match_id', 'turn_id', 'action']);
  const rules = await client.callTool({ name: 'rules', arguments: { game: 'diplomacy' } });
  assert.match(rules.content[0].text, /legal_actions/);

  const { api_key } = await call(client, 'register', { name: 'model' });
  const { table } = await call(client, 'open_table', { api_key, game: 'diplomacy', options: { years: 3 } });
  await call(client, 'join', { api_key, table, fill: 'house' });
  const end = await play(client, { api_key }, ({ visible_state }) => chatter(visible_state.phase === 'orders'));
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
