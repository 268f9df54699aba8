-- The logs of matches in progress, in the order that they were written. It has no index, so that the moves of one
-- commit share a page. The rows of matches that have ended are swept up later.
CREATE TABLE live_log (
    id       INTEGER PRIMARY KEY,
    match_id INTEGER NOT NULL,
    part     INTEGER NOT NULL, -- one for each commit, from 0
    told     TEXT NOT NULL,    -- JSON: how many messages each seat has had, up to and with this part
    lines    TEXT NOT NULL     -- entries, each a line of JSON
) STRICT;
INSERT INTO live_log (match_id, part, told, lines) SELECT match_id, part, told, lines FROM match_log;
DROP TABLE match_log;

-- One row: the id in live_log that the sweep has reached.
CREATE TABLE live_log_sweep (reached INTEGER NOT NULL) STRICT;
INSERT INTO live_log_sweep VALUES (0);
