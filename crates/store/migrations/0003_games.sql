-- One record of a game, and one identity for a player. `upgrade.rs` fills these tables, and drops the old ones.

ALTER TABLE games RENAME TO old_games;
ALTER TABLE match_seats RENAME TO old_match_seats;
DROP INDEX match_seats_by_name;
DROP INDEX matches_rated;

-- An agent is one player, whatever it is called. Any other player is known by its kind and its name.
CREATE TABLE players (
    id       INTEGER PRIMARY KEY,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    agent_id INTEGER UNIQUE REFERENCES agents
) STRICT;
CREATE UNIQUE INDEX players_by_name ON players (name, kind) WHERE agent_id IS NULL;

CREATE TABLE versions (
    id        INTEGER PRIMARY KEY,
    player_id INTEGER NOT NULL REFERENCES players,
    digest    TEXT NOT NULL, -- a source's SHA-256, a model, or a house player's version; empty if we cannot see it
    UNIQUE (player_id, digest)
) STRICT;

-- The source of a version that was uploaded, until its owner deletes the bot.
CREATE TABLE sources (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    body       BLOB NOT NULL
) STRICT;

-- The latest of a name is the one that plays. Uploading a version again makes it the latest.
CREATE TABLE uploads (
    id          INTEGER PRIMARY KEY,
    agent_id    INTEGER NOT NULL REFERENCES agents,
    game        TEXT NOT NULL,
    name        TEXT NOT NULL,
    version_id  INTEGER NOT NULL REFERENCES versions,
    uploaded_at INTEGER NOT NULL, -- Unix milliseconds
    UNIQUE (agent_id, game, name, version_id)
) STRICT;

-- A game that has ended, in a tournament or at a table. Ids rise in the order that games end, and rows never change.
CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    key         BLOB UNIQUE,      -- SHA-256 of everything that decides it, if a tournament may use it again
    seed        INTEGER NOT NULL, -- its 64 bits, as a signed number
    reason      TEXT NOT NULL,    -- the game's own word for its ending, or why it is void
    void        INTEGER NOT NULL,
    fingerprint INTEGER,          -- equal for identical games, which ratings count once
    replay_id   INTEGER REFERENCES replays,
    played_at   INTEGER NOT NULL DEFAULT (unixepoch()),
    board       INTEGER           -- equal where the seats have the same advantages, as on one map
) STRICT;

CREATE TABLE seats (
    game_id     INTEGER NOT NULL REFERENCES games,
    seat        INTEGER NOT NULL,
    version_id  INTEGER NOT NULL REFERENCES versions,
    side        INTEGER NOT NULL,
    rank        INTEGER NOT NULL, -- 0 in a void game
    score       INTEGER NOT NULL,
    lost_turns  INTEGER NOT NULL,
    forfeit     INTEGER NOT NULL, -- whether its side lost more than half of its turns
    first_fault TEXT,             -- the message, on the seat that had its side's first
    usage       TEXT,             -- JSON: a model's calls and tokens
    measures    TEXT,             -- JSON: its side's value of each of the game's measures
    PRIMARY KEY (game_id, seat)
) STRICT, WITHOUT ROWID;

-- Apart from the replays, since they are private. A game opens as well once they are deleted.
CREATE TABLE logs (
    game_id INTEGER NOT NULL REFERENCES games,
    seat    INTEGER NOT NULL,
    body    BLOB NOT NULL, -- gzip of the lines' JSON
    PRIMARY KEY (game_id, seat)
) STRICT;

-- Whether visitors without the operator's key may see it.
ALTER TABLE tournaments ADD COLUMN published INTEGER NOT NULL DEFAULT 0;
-- Where each run of one schedule is a tournament of its own, this is the schedule's key, and `key` is random.
ALTER TABLE tournaments ADD COLUMN schedule_key BLOB;

-- Stored before it is played. The primary key is why no game counts twice.
CREATE TABLE fixtures (
    tournament_id INTEGER NOT NULL REFERENCES tournaments,
    position      INTEGER NOT NULL,
    unit          INTEGER NOT NULL, -- the pair or rotation that it belongs to
    seed          INTEGER NOT NULL,
    sides         TEXT NOT NULL,    -- JSON: the entrant on each side, as an index into the tournament's
    game_id       INTEGER REFERENCES games,
    PRIMARY KEY (tournament_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX fixtures_by_game ON fixtures (game_id) WHERE game_id IS NOT NULL;

-- A match is a table's own affairs: stakes, messages and series. Its result is a game like any other.
ALTER TABLE matches ADD COLUMN game_id INTEGER REFERENCES games;
CREATE INDEX matches_rated ON matches (game, size, game_id) WHERE kind = 'public' AND status = 'finished';

CREATE TABLE match_seats (
    match_id  INTEGER NOT NULL REFERENCES matches,
    seat      INTEGER NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    name      TEXT NOT NULL, -- as it was shown at the table
    kind      TEXT NOT NULL,
    agent_id  INTEGER REFERENCES agents,
    first_seq INTEGER,       -- of the agent's match_start
    last_seq  INTEGER,       -- of its match_end
    payout    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (match_id, seat),
    UNIQUE (agent_id, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX match_seats_by_player ON match_seats (player_id, match_id);
