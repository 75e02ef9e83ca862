-- Ids and seeds are 64 random bits, stored as signed integers.
-- Times are milliseconds since 1970, in UTC.

CREATE TABLE players (
    id         INTEGER PRIMARY KEY,
    name       TEXT    NOT NULL,
    token_hash BLOB    NOT NULL UNIQUE, -- SHA-256
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE races (
    id            INTEGER PRIMARY KEY,
    mode          TEXT    NOT NULL,
    rules_version INTEGER NOT NULL,
    rules         BLOB    NOT NULL, -- MessagePack, as in a replay
    seed          INTEGER NOT NULL,
    birds         INTEGER NOT NULL, -- bots and birds that never flapped included
    ended_at      INTEGER NOT NULL
) STRICT;

CREATE TABLE runs (
    id        INTEGER PRIMARY KEY,
    race_id   INTEGER NOT NULL REFERENCES races (id),
    player_id INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    place     INTEGER NOT NULL,
    ticks     INTEGER NOT NULL,
    finish_ms INTEGER,
    gates     INTEGER NOT NULL,
    distance  INTEGER NOT NULL,
    flaps     INTEGER NOT NULL,
    crashes   INTEGER NOT NULL,
    inputs    BLOB    NOT NULL -- MessagePack, as in a replay
) STRICT;

CREATE INDEX runs_by_race ON runs (race_id);
CREATE INDEX runs_by_player ON runs (player_id);

-- Each player's best run on each board.
CREATE TABLE bests (
    player_id   INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    board       TEXT    NOT NULL,
    sort_key    INTEGER NOT NULL, -- less is better: a time, or minus the gates
    achieved_at INTEGER NOT NULL,
    run_id      INTEGER NOT NULL,
    PRIMARY KEY (player_id, board)
) STRICT, WITHOUT ROWID;

CREATE INDEX bests_in_order ON bests (board, sort_key, achieved_at, player_id);
