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
