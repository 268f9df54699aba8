// The steps of docs/hosting.md: a backup while paid tables are being played, and a restore over the store that went on.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Arena, PATIENCE_MS } from '../browser/arena.mjs';

const [TABLES, SEATS, STAKE, GRANT] = [4, 5, 10, 1000];
const TABLE = { game: 'diplomacy', stake: STAKE, options: { years: 2, negotiation_rounds: 1, deadline_ms: 600_000 } };

/** Answers each turn after message number `after`, and gives the end of the match. */
async function playOut(arena, key, after, onAck = () => {}) {
  for (;;) {
    for (const message of (await arena.api(`/api/next?after=${after}`, undefined, key)).messages) {
      after = message.seq;
      if (message.type === 'match_end') return message;
      if (message.type !== 'your_turn') continue;
      const { match_id, turn_id, visible_state } = message;
      const action = visible_state.phase === 'orders' ? { action: 'orders', orders: [] } : { action: 'pass' };
      await onAck(await arena.api('/api/move', { match_id, turn_id, ...action }, key));
    }
  }
}

test('a backup under load restores, balances and plays on', { timeout: PATIENCE_MS }, async (t) => {
  const arena = new Arena();
  t.after(() => arena.close());
  await arena.serve('--rake-bps', '1000');
  const operator = arena.operatorLink.split('#key=')[1];
  const audit = async () => JSON.parse(await arena.cli('credits', 'audit', '--json'));
  const matches = async (status) => (await arena.api(`/api/matches?status=${status}&limit=200`)).matches;

  const tables = [];
  for (let table = 0; table < TABLES; table++) {
    const keys = [];
    for (let seat = 0; seat < SEATS; seat++) {
      const { agent_id, api_key } = await arena.api('/api/agents', { name: `agent-${table}-${seat}` });
      await arena.api('/api/operator/grants', { agent: agent_id, amount: GRANT, id: agent_id }, operator);
      keys.push(api_key);
    }
    tables.push({ keys, code: (await arena.api('/api/tables', TABLE, keys[0])).table });
  }
  const join = (code, key) => arena.api('/api/join', { table: code, stake: STAKE }, key);

  // Each table plays one match after another. The first stalls in its second, so that the backup is sure to hold one.
  const [warm, copied] = [gate(), gate()];
  let isCopied = false;
  const load = Promise.all(
    tables.map(async ({ keys, code }, index) => {
      const seen = keys.map(() => 0);
      for (let round = 0; !isCopied; round++) {
        const stall = () => {
          warm.open();
          return copied.passed;
        };
        await Promise.all(
          keys.map(async (key, seat) => {
            await join(code, key);
            seen[seat] = (await playOut(arena, key, seen[seat], index === 0 && round === 1 ? stall : undefined)).seq;
          }),
        );
      }
    }),
  );
  await Promise.race([warm.passed, load]);
  const settledBefore = await matches('over');
  await arena.cli('backup', 'backups/monday.db');
  isCopied = true;
  copied.open();
  await load;
  await arena.cli('credits', 'grant', 'agent-0-0', 7);

  await assert.rejects(arena.cli('restore', 'backups/monday.db'), /a server is using/);
  await arena.kill();
  await arena.cli('restore', 'backups/monday.db');
  const restored = await audit();
  assert.deepEqual([restored.problems, restored.granted], [[], TABLES * SEATS * GRANT]);
  assert.ok(restored.reserved >= SEATS * STAKE && restored.rake > 0, JSON.stringify(restored));

  await arena.serve('--rake-bps', '1000');
  const agents = (await Promise.all(tables.map(({ keys }) => onceSeated(arena, keys)))).flat();
  const [live, over] = [await matches('live'), await matches('over')];
  assert.ok(live.length > 0);
  for (const match of settledBefore) {
    assert.deepEqual(
      over.find(({ match_id }) => match_id === match.match_id),
      match,
    );
  }
  // A table may have been caught between matches, with some of its agents waiting.
  const ends = await Promise.all(
    agents.map(async ({ key, match_id, queue }) => {
      if (queue) await arena.api('/api/leave', {}, key);
      return match_id ? [await playOut(arena, key, await startOf(arena, key))] : [];
    }),
  );
  const ended = ends.flat().map((end) => [end.match_id, end.void]);
  assert.deepEqual(ended.sort(), live.flatMap(({ match_id }) => Array(SEATS).fill([match_id, null])).sort());
  const { problems, reserved, available, rake } = await audit();
  const rakeOfAll = ((live.length + over.length) * SEATS * STAKE) / 10;
  assert.deepEqual([problems, reserved, rake, available], [[], 0, rakeOfAll, restored.granted - rakeOfAll]);
});

/** What a table's agents are doing. If all had joined when the backup was taken, this waits for their match to open. */
async function onceSeated(arena, keys) {
  const ask = () => Promise.all(keys.map(async (key) => ({ key, ...(await arena.api('/api/me', undefined, key)) })));
  const agents = await ask();
  if (!agents.every(({ match_id, queue }) => match_id || queue)) return agents;
  for (const { key, seq, queue } of agents) if (queue) await arena.api(`/api/next?after=${seq}`, undefined, key);
  return ask();
}

/** The number of the message before an agent's match in progress. */
async function startOf(arena, key) {
  return (await arena.api('/api/next?wait_ms=0', undefined, key)).messages[0].seq - 1;
}

function gate() {
  let open;
  const passed = new Promise((resolve) => {
    open = resolve;
  });
  return { open, passed };
}
