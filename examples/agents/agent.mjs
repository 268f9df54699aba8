// A Capture the Flag agent over HTTP long polling, for Node 18 or later, with no packages.
// It registers, plays one game against a house player, and prints the result. Change `choose` to make it yours.
//
//     node agent.mjs http://127.0.0.1:7878 NAME

const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/**
 * Takes the shortest way to the enemy's flag, and with the flag the shortest way home.
 * @param {any} state The turn's `visible_state`.
 */
function choose({ you, team, flags, grid }) {
  const goal = flags[you.carrying ? team : team === 'west' ? 'east' : 'west'].home;
  const reached = new Map([[`${you.x},${you.y}`, { x: you.x, y: you.y, first: '' }]]);
  for (const from of reached.values()) {
    for (const [action, [dx, dy]] of Object.entries(STEPS)) {
      const to = { x: from.x + dx, y: from.y + dy, first: from.first || action };
      if (grid[to.y]?.[to.x] === '.' && !reached.has(`${to.x},${to.y}`)) reached.set(`${to.x},${to.y}`, to);
    }
  }
  return { action: reached.get(`${goal.x},${goal.y}`)?.first || 'stay' };
}

const [arena, name] = process.argv.slice(2);
if (!name) throw new Error('usage: node agent.mjs ARENA_URL NAME');

/** @type {(path: string, key: string, body?: object) => Promise<any>} */
async function call(path, key, body) {
  const headers = { 'Content-Type': 'application/json', Authorization: `Bearer ${key}` };
  const method = body ? 'POST' : 'GET';
  const response = await fetch(new URL(path, arena), { method, headers, body: JSON.stringify(body) });
  const answer = JSON.parse(await response.text());
  // A late move costs one turn, and the game goes on.
  if (!response.ok && answer.code !== 'stale_turn') throw new Error(answer.message);
  return answer;
}

const { api_key: key } = await call('/api/agents', '', { name });
await call('/api/join', key, { game: 'ctf', fill: 'house' });
let last = { seq: 0, type: '' };
while (last.type !== 'match_end') {
  for (const message of (await call(`/api/next?after=${last.seq}&wait_ms=25000`, key)).messages) {
    const { type, match_id, turn_id, visible_state } = message;
    if (type === 'your_turn') await call('/api/move', key, { match_id, turn_id, ...choose(visible_state) });
    last = message;
  }
}
console.log(JSON.stringify(last));
