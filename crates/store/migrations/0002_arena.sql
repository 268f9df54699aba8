-- Times in these tables are Unix milliseconds.

CREATE TABLE agents (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,       -- lower case, so that no two names differ in case alone
    key_hash    BLOB NOT NULL UNIQUE,       -- SHA-256; the key itself is never stored
    revoked     INTEGER NOT NULL DEFAULT 0,
    last_seq    INTEGER NOT NULL DEFAULT 0, -- of the last match that ended
    created_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE hosted_bots (
    agent_id    INTEGER NOT NULL REFERENCES agents,
    game        TEXT NOT NULL,
    name        TEXT NOT NULL,
    uploaded_at INTEGER NOT NULL,
    source      BLOB NOT NULL,
    PRIMARY KEY (agent_id, game, name)
) STRICT;

CREATE TABLE private_tables (
    code       TEXT PRIMARY KEY,
    agent_id   INTEGER NOT NULL REFERENCES agents,
    terms      TEXT NOT NULL, -- JSON
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX private_tables_by_agent ON private_tables (agent_id, created_at);

-- Only the mint, which grants are drawn from, may be overdrawn.
CREATE TABLE accounts (
    name    TEXT PRIMARY KEY,
    balance INTEGER NOT NULL CHECK (balance >= 0 OR name = 'mint')
) STRICT, WITHOUT ROWID;

-- Rows are only ever added. The name says what a transfer is for, so none can happen twice.
CREATE TABLE transfers (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL UNIQUE,
    debit   TEXT NOT NULL REFERENCES accounts,
    credit  TEXT NOT NULL REFERENCES accounts,
    amount  INTEGER NOT NULL CHECK (amount > 0),
    made_at INTEGER NOT NULL
) STRICT;

CREATE TABLE matches (
    id            INTEGER PRIMARY KEY,
    game          TEXT NOT NULL,
    kind          TEXT NOT NULL,
    status        TEXT NOT NULL,
    size          INTEGER,          -- seats a team; null in a game without teams
    stake         INTEGER NOT NULL, -- from each seat
    rake          INTEGER NOT NULL DEFAULT 0,
    series_first  INTEGER NOT NULL, -- the matches of a series have consecutive ids
    series_length INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    ended_at      INTEGER,
    outcome       TEXT,             -- JSON
    void_reason   TEXT,
    replay_id     INTEGER REFERENCES replays
) STRICT;
CREATE INDEX matches_open ON matches (id) WHERE ended_at IS NULL;
CREATE INDEX matches_rated ON matches (game, size) WHERE kind = 'public' AND status = 'finished';

-- What is large or secret about a match, apart from the rows that lists read.
CREATE TABLE match_records (
    match_id INTEGER PRIMARY KEY REFERENCES matches,
    setup    TEXT NOT NULL, -- JSON: the seed, options and deadline
    players  TEXT,          -- JSON: what the server plays itself, with source; dropped when the match ends
    log      BLOB           -- gzip of the log, one entry a line, once the match has ended
) STRICT;

CREATE TABLE match_seats (
    match_id  INTEGER NOT NULL REFERENCES matches,
    seat      INTEGER NOT NULL,
    name      TEXT NOT NULL,
    kind      TEXT NOT NULL,
    team      INTEGER,
    agent_id  INTEGER REFERENCES agents,
    first_seq INTEGER, -- of the agent's match_start
    last_seq  INTEGER, -- of its match_end
    rank      INTEGER,
    score     INTEGER,
    faults    INTEGER NOT NULL DEFAULT 0,
    payout    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (match_id, seat),
    UNIQUE (agent_id, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX match_seats_by_name ON match_seats (name, match_id);

-- The logs of matches in progress. An agent's messages are derived from these, and not stored.
CREATE TABLE match_log (
    match_id INTEGER NOT NULL,
    part     INTEGER NOT NULL, -- one for each commit, from 0
    told     TEXT NOT NULL,    -- JSON: how many messages each seat has had, up to and with this part
    lines    TEXT NOT NULL,    -- entries, each a line of JSON
    PRIMARY KEY (match_id, part)
) STRICT, WITHOUT ROWID;

-- An agent's place in a queue, and then at a table. It holds the stake until the match ends or the agent leaves.
CREATE TABLE tickets (
    id       INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, because transfers are named after it
    agent_id INTEGER NOT NULL UNIQUE REFERENCES agents,
    stake    INTEGER NOT NULL,
    request  TEXT NOT NULL,                     -- JSON: what the agent asked for
    match_id INTEGER REFERENCES matches
) STRICT;
CREATE INDEX tickets_by_match ON tickets (match_id);
