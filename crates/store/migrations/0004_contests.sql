-- People and agents who are invited to an exhibition, and who holds each seat.
CREATE TABLE gatherings (
    id          TEXT PRIMARY KEY,
    guest_list  TEXT NOT NULL,    -- JSON
    exhibition  TEXT,             -- JSON: what is to be played, until it starts
    first_match INTEGER REFERENCES matches,
    created_at  INTEGER NOT NULL  -- Unix milliseconds
) STRICT;

-- A bot may be uploaded in Python.
ALTER TABLE uploads ADD COLUMN language TEXT NOT NULL DEFAULT 'javascript';

-- The CPU time that the seat was charged in the whole game.
ALTER TABLE seats ADD COLUMN micros INTEGER NOT NULL DEFAULT 0;
-- JSON: how many orders it had, and how many supported each seat. Null where the game has no such thing, or it was not counted.
ALTER TABLE seats ADD COLUMN supports TEXT;

-- Whether the operator has taken the agent off the leaderboards, or the match out of the ratings.
ALTER TABLE agents ADD COLUMN delisted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN unrated INTEGER NOT NULL DEFAULT 0;

-- What the operator has done. Rows are only ever added.
CREATE TABLE actions (
    id      INTEGER PRIMARY KEY,
    contest TEXT,             -- null for what concerns no one contest
    at      INTEGER NOT NULL, -- Unix milliseconds
    what    TEXT NOT NULL
) STRICT;
CREATE INDEX actions_by_contest ON actions (contest, id);

-- Times in the tables of contests are Unix milliseconds.
CREATE TABLE contests (
    id         TEXT PRIMARY KEY,
    settings   TEXT NOT NULL, -- JSON
    opens_at   INTEGER NOT NULL,
    closes_at  INTEGER,
    ladder_id  INTEGER NOT NULL UNIQUE REFERENCES tournaments,
    final_seed INTEGER,       -- drawn when the entries freeze
    final_id   INTEGER REFERENCES tournaments,
    ended_at   INTEGER,
    revision   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A version that an entrant uploaded, or a house player.
CREATE TABLE entries (
    id          INTEGER PRIMARY KEY,
    contest_id  TEXT NOT NULL REFERENCES contests,
    agent_id    INTEGER REFERENCES agents,
    house       TEXT,
    number      INTEGER NOT NULL,
    version_id  INTEGER REFERENCES versions,
    language    TEXT NOT NULL DEFAULT 'javascript',
    passed      INTEGER NOT NULL,
    problem     TEXT,
    uploaded_at INTEGER NOT NULL,
    final_name  TEXT,
    report      TEXT, -- JSON: its check
    UNIQUE (contest_id, agent_id, number)
) STRICT;

CREATE TABLE entrants (
    contest_id  TEXT NOT NULL REFERENCES contests,
    agent_id    INTEGER NOT NULL REFERENCES agents,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    current_id  INTEGER REFERENCES entries,
    removed     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (contest_id, agent_id),
    UNIQUE (contest_id, folded_name)
) STRICT, WITHOUT ROWID;

-- The code is kept as it is, so that the organiser can send it again. It opens nothing once it has an agent.
CREATE TABLE invitations (
    code        TEXT PRIMARY KEY,
    contest_id  TEXT NOT NULL REFERENCES contests,
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    agent_id    INTEGER REFERENCES agents,
    UNIQUE (contest_id, folded_name)
) STRICT;

-- The positions of each entry's fixtures in its contest's ladder.
CREATE TABLE entry_games (
    entry_id INTEGER NOT NULL REFERENCES entries,
    position INTEGER NOT NULL,
    PRIMARY KEY (entry_id, position)
) STRICT, WITHOUT ROWID;

-- The entrant who asked for an unrated game on a ladder.
ALTER TABLE fixtures ADD COLUMN trial_of INTEGER REFERENCES agents;
CREATE INDEX fixtures_unplayed ON fixtures (tournament_id, game_id, position) WHERE game_id IS NULL;
-- Deleting a replay has to find the games that refer to it.
CREATE INDEX games_by_replay ON games (replay_id) WHERE replay_id IS NOT NULL;

-- One row: where the server that last ran could be reached.
CREATE TABLE server (
    id     INTEGER PRIMARY KEY,
    origin TEXT NOT NULL
) STRICT;
