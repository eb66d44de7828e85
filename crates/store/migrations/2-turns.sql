CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- That of its message.
    position INTEGER NOT NULL,
    began_at INTEGER NOT NULL,
    ended_at INTEGER,
    stopped INTEGER NOT NULL DEFAULT 0,
    -- The working tree that was snapshotted, and git's HEAD there when the turn began.
    root TEXT,
    head TEXT,
    gaps TEXT NOT NULL DEFAULT '{}',
    -- The revision of a change that JFYI has yet to hear of.
    unrecorded INTEGER,
    revision INTEGER NOT NULL
) STRICT;
CREATE INDEX turns_by_session ON turns (session_id, position);
CREATE INDEX turns_by_end ON turns (ended_at);
CREATE INDEX turns_unrecorded ON turns (session_id) WHERE unrecorded IS NOT NULL;

INSERT OR IGNORE INTO turns (id, session_id, position, began_at, ended_at, revision)
SELECT turn_id, session_id, position, at, at, revision FROM items WHERE kind = 'user' AND turn_id IS NOT NULL;

CREATE TABLE changes (
    turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
    path TEXT NOT NULL,
    file TEXT NOT NULL,
    -- What it takes to show and undo the change. Null once that has been pruned.
    versions TEXT,
    -- When the user last undid or redid any of it.
    undone_revision INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (turn_id, path)
) STRICT;
CREATE INDEX changes_undone ON changes (undone_revision) WHERE undone_revision > 0;

-- Each turn's stack of undos. A row is written before the files are, so that a crash loses no version.
CREATE TABLE undos (
    number INTEGER PRIMARY KEY,
    turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
    redo TEXT NOT NULL,
    steps TEXT NOT NULL,
    applied INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX undos_by_turn ON undos (turn_id);

CREATE TABLE corrections (
    id TEXT PRIMARY KEY,
    turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    -- That of the item which the user reacted to.
    position INTEGER NOT NULL,
    cause TEXT NOT NULL,
    deed TEXT NOT NULL,
    words TEXT,
    edits INTEGER NOT NULL,
    latency_ms INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX corrections_by_turn ON corrections (turn_id);

ALTER TABLE sessions ADD COLUMN offer TEXT;
ALTER TABLE sessions ADD COLUMN snapshot_progress TEXT NOT NULL DEFAULT 'null';
