-- A rule without a project is global.
CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    text TEXT NOT NULL,
    category TEXT NOT NULL,
    project_id TEXT,
    -- As the user set it. The boosts are counted apart, so that one can be taken back exactly.
    confidence REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    boosts INTEGER NOT NULL DEFAULT 0,
    -- Goes up when the user sets the confidence, which ends the boosts given until then.
    confidence_revision INTEGER NOT NULL DEFAULT 0,
    enabled INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX rules_by_user ON rules (user_id);

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    text TEXT NOT NULL,
    category TEXT NOT NULL,
    confidence REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    agent_name TEXT,
    source TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX notes_by_user ON notes (user_id);

-- The notes that a rule came from.
CREATE TABLE rule_sources (
    rule_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE,
    note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (rule_id, note_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX rule_sources_by_note ON rule_sources (note_id);
