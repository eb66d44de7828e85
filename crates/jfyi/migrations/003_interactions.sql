-- The triggers below keep the totals, so reading them never depends on how many interactions
-- there are, and no code that adds, amends or deletes one can forget them.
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
    created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX interactions_by_time ON interactions (user_id, created_at);
CREATE INDEX interactions_by_session ON interactions (user_id, session_id, created_at);
CREATE INDEX interactions_by_agent ON interactions (agent_id, session_id);

-- Apart from the interactions, so that the text can be deleted and the scores kept.
CREATE TABLE excerpts (
    interaction_id INTEGER PRIMARY KEY REFERENCES interactions ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    response TEXT NOT NULL
) STRICT;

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

CREATE TRIGGER interaction_added AFTER INSERT ON interactions BEGIN
    UPDATE agents SET
        interactions = interactions + 1,
        corrections = corrections + NEW.was_corrected,
        friction_sum = friction_sum + NEW.friction,
        latency_sum = latency_sum + ifnull(NEW.correction_latency_s, 0),
        latency_count = latency_count + (NEW.correction_latency_s IS NOT NULL),
        sessions = sessions + NOT EXISTS (
            SELECT 1 FROM interactions
            WHERE agent_id = NEW.agent_id AND session_id = NEW.session_id AND id != NEW.id)
    WHERE id = NEW.agent_id;
END;

-- An interaction's agent and session never change.
CREATE TRIGGER interaction_amended AFTER UPDATE ON interactions BEGIN
    UPDATE agents SET
        corrections = corrections + NEW.was_corrected - OLD.was_corrected,
        friction_sum = friction_sum + NEW.friction - OLD.friction,
        latency_sum = latency_sum
            + ifnull(NEW.correction_latency_s, 0) - ifnull(OLD.correction_latency_s, 0),
        latency_count = latency_count
            + (NEW.correction_latency_s IS NOT NULL) - (OLD.correction_latency_s IS NOT NULL)
    WHERE id = NEW.agent_id;
END;

CREATE TRIGGER interaction_deleted AFTER DELETE ON interactions BEGIN
    UPDATE agents SET
        interactions = interactions - 1,
        corrections = corrections - OLD.was_corrected,
        friction_sum = friction_sum - OLD.friction,
        latency_sum = latency_sum - ifnull(OLD.correction_latency_s, 0),
        latency_count = latency_count - (OLD.correction_latency_s IS NOT NULL),
        sessions = sessions - NOT EXISTS (
            SELECT 1 FROM interactions
            WHERE agent_id = OLD.agent_id AND session_id = OLD.session_id)
    WHERE id = OLD.agent_id;
END;
