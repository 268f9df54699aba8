-- `upgrade.rs` fills the new columns from the replays, and brings each game's result and agent's name up to date.

-- Whether visitors without the operator's key may see it.
ALTER TABLE tournaments ADD COLUMN published INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tournament_games_by_game ON tournament_games (game_id);

-- Where each run of one schedule is a tournament of its own, this is the schedule's key, and `key` is random.
ALTER TABLE tournaments ADD COLUMN schedule_key BLOB;

-- Equal for identical games, which ratings count once.
ALTER TABLE matches ADD COLUMN fingerprint INTEGER;

-- Whether the seat's side lost more than half of its turns. From here on, `faults` is the number of turns lost.
ALTER TABLE match_seats ADD COLUMN forfeit INTEGER NOT NULL DEFAULT 0;

-- A match gets its replay as it ends, so a leaderboard finds the matches that are new to it by their replays' ids.
DROP INDEX matches_rated;
CREATE INDEX matches_rated ON matches (game, size, ifnull(replay_id, 0))
    WHERE kind = 'public' AND status = 'finished';
