// The site's types for what the server sends are made from /openapi.json. UPDATE_TYPES=1 writes them anew.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile } from 'json-schema-to-typescript';
import { Arena } from './arena.mjs';

const FILE = 'crates/site/web/js/wire.d.ts';
const USED = [
  'Match',
  'Leaderboard',
  'Player',
  'PersonsTurn',
  'Waiting',
  'Gathering',
  'Lobby',
  'AboutContest',
  'Contest',
  'ContestOverview',
  'ContestGames',
  'ContestSuspicion',
  'Entry',
  'EntrySource',
  'Submitted',
  'Greeting',
  'Audit',
];

test('the site’s types are those of the server', async (t) => {
  const arena = new Arena();
  t.after(() => arena.close());
  await arena.serve();
  const { components } = await arena.api('/openapi.json');
  const types = await compile(
    { anyOf: USED.map((name) => ({ $ref: `#/components/schemas/${name}` })), components },
    'Wire',
    {
      bannerComment: '// Made from /openapi.json by tests/browser/types.test.mjs.',
      additionalProperties: false,
      unknownAny: false,
    },
  );
  if (process.env.UPDATE_TYPES) writeFileSync(FILE, types);
  assert.equal(readFileSync(FILE, 'utf8'), types);
});
