-- What the first release stores for a match in progress and a paid queue. The key of agent N is `key-N`.
-- Later releases must carry on from it, so this file never changes.

INSERT INTO agents (id, name, folded_name, key_hash, revoked, last_seq, created_at) VALUES
    (1, 'a0', 'a0', X'be2974546978e3739e6d6da85c4be9f334ce32df2b9fd4b6ff1b55c0d57e9d44', 0, 0, 1798209140715),
    (2, 'a1', 'a1', X'7c36b0a9dedde119c75165957c6c9c187e65df1ee5db87c4c58ad503ad88cbe3', 0, 0, 1798209140725),
    (3, 'a2', 'a2', X'd9ef8196557c9da69806fb5d777f4e5ad6d5c18593039e0ff62f9fdf003b0198', 0, 0, 1798209140730);
INSERT INTO accounts (name, balance) VALUES
    ('agent:3', 30),
    ('held:3', 20),
    ('mint', -50);
INSERT INTO transfers (id, name, debit, credit, amount, made_at) VALUES
    (1, 'grant:first', 'mint', 'agent:3', 50, 1798209140739),
    (2, 'reserve:3', 'agent:3', 'held:3', 20, 1798209140775);
INSERT INTO matches (id, game, kind, status, size, stake, rake, series_first, series_length, created_at, ended_at, outcome, void_reason, replay_id) VALUES
    (1, 'ctf', 'private', 'live', 1, 0, 0, 1, 1, 1798209140769, NULL, NULL, NULL, NULL);
INSERT INTO match_records (match_id, setup, players, log) VALUES
    (1, '{"version":1,"rules_version":"ctf-1","seed":893081317,"options":{"width":9,"height":9,"max_ticks":3,"captures_to_win":3},"players":[{"name":"a0","kind":"remote"},{"name":"a1","kind":"remote"}],"deadline_ms":600000,"pace_ms":0,"rake_bps":0,"key_hash":null}', '[null,null]', NULL);
INSERT INTO match_seats (match_id, seat, name, kind, team, agent_id, first_seq, last_seq, rank, score, faults, payout) VALUES
    (1, 0, 'a0', 'agent', 0, 1, 1, NULL, NULL, NULL, 0, 0),
    (1, 1, 'a1', 'agent', 1, 2, 1, NULL, NULL, NULL, 0, 0);
INSERT INTO match_log (match_id, part, told, lines) VALUES
    (1, 0, '[2,2]', '"start"
'),
    (1, 1, '[2,2]', '{"move":{"seat":0,"turn_id":1,"action":{"action":"up"}}}
'),
    (1, 2, '[3,3]', '{"move":{"seat":1,"turn_id":2,"action":{"action":"down"}}}
{"step":{}}
'),
    (1, 3, '[3,3]', '{"move":{"seat":0,"turn_id":3,"action":{"action":"left"}}}
');
INSERT INTO tickets (id, agent_id, stake, request, match_id) VALUES
    (1, 1, 0, '{"terms":{"game":"ctf","stake":0,"size":1,"table":"2NLE7AKGS53J","deadline_ms":null,"options":{"max_ticks":3,"width":9,"height":9}},"fill":false,"bot":null}', 1),
    (2, 2, 0, '{"terms":{"game":"ctf","stake":0,"size":1,"table":"2NLE7AKGS53J","deadline_ms":null,"options":{"max_ticks":3,"width":9,"height":9}},"fill":false,"bot":null}', 1),
    (3, 3, 20, '{"terms":{"game":"diplomacy","stake":20,"size":null,"table":null,"deadline_ms":null,"options":{}},"fill":false,"bot":null}', NULL);
