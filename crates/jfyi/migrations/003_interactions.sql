-- The triggers of the next migration keep the totals.
CREATE TABLE agents (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    model TEXT,
    interactions INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    sessions INTEGER NOT NULL DEFAULT 0,
    friction_sum REAL NOT NULL DEFAULT 0,
    latency_sum REAL NOT NULL DEFAULT 0,
    latency_count INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user_id, name)
) STRICT;

CREATE TABLE interactions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    project_id TEXT,
    was_corrected INTEGER NOT NULL CHECK (was_corrected IN (0, 1)),
    correction_latency_s REAL CHECK (was_corrected OR correction_latency_s IS NULL),
    num_edits INTEGER NOT NULL,
    friction REAL NOT NULL,
    long_response INTEGER NOT NULL DEFAULT 0,
    summarized INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    vibe_match INTEGER AS (long_response AND NOT was_corrected)
) STRICT;

CREATE INDEX interactions_by_time ON interactions (user_id, created_at);
CREATE INDEX interactions_by_session ON interactions (user_id, session_id, created_at);
CREATE INDEX interactions_by_agent ON interactions (agent_id, session_id);
CREATE INDEX interactions_to_summarize ON interactions (user_id, session_id, created_at)
    WHERE NOT summarized;

-- The rules that a long response was about. Kept for corrected responses too, because an amendment
-- can make one a match when its text is gone. Rule ids are never reused, so `rule_id` does without
-- a foreign key, and deleting a rule does not walk its history.
CREATE TABLE relevant_rules (
    interaction_id INTEGER NOT NULL REFERENCES interactions ON DELETE CASCADE,
    rule_id INTEGER NOT NULL,
    -- The rule's `confidence_revision` when it was boosted. Null without a boost.
    boosted_revision INTEGER,
    PRIMARY KEY (interaction_id, rule_id)
) STRICT, WITHOUT ROWID;

-- Apart from the interactions, so that the text can be deleted and the scores kept.
CREATE TABLE excerpts (
    interaction_id INTEGER PRIMARY KEY REFERENCES interactions ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    response TEXT NOT NULL
) STRICT;

CREATE INDEX excerpts_by_user ON excerpts (user_id);

CREATE TABLE friction_events (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
    interaction_id INTEGER REFERENCES interactions ON DELETE CASCADE,
    session_id TEXT,
    event_type TEXT NOT NULL,
    description TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX friction_events_by_session ON friction_events (user_id, session_id, created_at);
CREATE INDEX friction_events_by_interaction ON friction_events (interaction_id);
CREATE INDEX friction_events_by_time ON friction_events (user_id, created_at);
CREATE INDEX friction_events_by_agent ON friction_events (agent_id);
