-- "TILT", so that another program's database is never taken for a store.
PRAGMA application_id = 0x54494C54;

-- Apart from the rows that refer to them, so that scanning results never reads a replay.
CREATE TABLE replays (
    id   INTEGER PRIMARY KEY,
    body BLOB NOT NULL -- gzip of the replay's JSON
) STRICT;

-- A finished game. Every tournament that schedules the same key shares the row.
CREATE TABLE games (
    id        INTEGER PRIMARY KEY,
    key       BLOB NOT NULL UNIQUE, -- SHA-256 of everything that decides the game
    result    TEXT NOT NULL,        -- JSON: what the standings need from the replay
    replay_id INTEGER NOT NULL REFERENCES replays,
    played_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

CREATE TABLE tournaments (
    id         INTEGER PRIMARY KEY,
    key        BLOB NOT NULL UNIQUE, -- SHA-256 of everything that decides the schedule
    token      TEXT NOT NULL DEFAULT (lower(hex(randomblob(12)))), -- its name outside this store
    definition TEXT NOT NULL,        -- JSON: the game, its options, the format and the entrants
    scheduled  INTEGER NOT NULL,
    finished   INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- The primary key is why no game counts twice: a place in a schedule holds one game.
CREATE TABLE tournament_games (
    tournament_id INTEGER NOT NULL REFERENCES tournaments,
    position      INTEGER NOT NULL,
    unit          INTEGER NOT NULL, -- the pair or rotation that the game belongs to
    sides         TEXT NOT NULL,    -- JSON: the entrant on each side, as an index into the definition's
    game_id       INTEGER NOT NULL REFERENCES games,
    PRIMARY KEY (tournament_id, position)
) STRICT, WITHOUT ROWID;
