-- JSON: what the seat did to the others. Null where the game has no such thing, or its replay was gone before this.
ALTER TABLE seats ADD COLUMN deeds TEXT;

-- What a model wrote for a study, so that nobody pays for it twice.
CREATE TABLE manuscripts (
    key  TEXT PRIMARY KEY, -- a SHA-256 of all that it was asked
    body TEXT NOT NULL     -- JSON: the code, its check and the calls
) STRICT;
