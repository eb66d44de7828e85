-- The interactions that the embedding program observes, under its own keys.
CREATE TABLE turns (
    interaction_id INTEGER PRIMARY KEY REFERENCES interactions ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    key TEXT NOT NULL,
    -- Of the prompt and response. Null while only the agent has reported the turn.
    digest TEXT,
    -- The user's corrections and the one that the agent reported are kept apart, so that either can
    -- go and leave the other. A reason is null without a correction, and empty if none was given.
    user_reason TEXT,
    user_latency_s REAL,
    agent_reason TEXT,
    agent_latency_s REAL,
    UNIQUE (user_id, key)
) STRICT;

ALTER TABLE notes ADD COLUMN session_id TEXT;
ALTER TABLE notes ADD COLUMN place TEXT;
ALTER TABLE notes ADD COLUMN project_id TEXT;

CREATE INDEX notes_by_session ON notes (user_id, session_id) WHERE session_id IS NOT NULL;

-- The user's words that have been made a note. A row outlives its note, which keeps a note that the
-- user deleted from being made again.
CREATE TABLE remarks (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    key TEXT NOT NULL,
    session_id TEXT NOT NULL,
    note_id INTEGER REFERENCES notes ON DELETE SET NULL,
    -- The turn that the words correct, if any.
    interaction_id INTEGER REFERENCES interactions ON DELETE SET NULL,
    UNIQUE (user_id, key)
) STRICT;

CREATE INDEX remarks_by_session ON remarks (user_id, session_id);
CREATE INDEX remarks_by_note ON remarks (note_id);
CREATE INDEX remarks_by_interaction ON remarks (interaction_id);

-- When each session was first given a rule.
CREATE TABLE deliveries (
    rule_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    agent_name TEXT NOT NULL,
    given_at INTEGER NOT NULL,
    UNIQUE (rule_id, session_id)
) STRICT;

CREATE INDEX deliveries_by_session ON deliveries (user_id, session_id);
