-- People and agents who are invited to an exhibition, and who holds each seat.
CREATE TABLE gatherings (
    id          TEXT PRIMARY KEY,
    guest_list  TEXT NOT NULL,    -- JSON
    exhibition  TEXT,             -- JSON: what is to be played, until it starts
    first_match INTEGER REFERENCES matches,
    created_at  INTEGER NOT NULL  -- Unix milliseconds
) STRICT;
