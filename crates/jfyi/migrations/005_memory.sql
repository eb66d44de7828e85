CREATE TABLE short_term (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    UNIQUE (user_id, session_id, key)
) STRICT;

CREATE INDEX short_term_by_expiry ON short_term (expires_at);

CREATE TABLE episodes (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    event_type TEXT NOT NULL,
    summary TEXT NOT NULL,
    interactions INTEGER NOT NULL,
    corrections INTEGER NOT NULL,
    -- Null for an extractive summary.
    model TEXT,
    fallback_reason TEXT,
    -- The time of the newest interaction that it covers.
    created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX episodes_by_session ON episodes (user_id, session_id, created_at);

CREATE TRIGGER episode_added AFTER INSERT ON episodes BEGIN
    UPDATE sessions SET episodes = episodes + 1
    WHERE user_id = NEW.user_id AND session_id = NEW.session_id;
END;

CREATE TRIGGER episode_deleted AFTER DELETE ON episodes BEGIN
    UPDATE sessions SET episodes = episodes - 1
    WHERE user_id = OLD.user_id AND session_id = OLD.session_id;
END;

-- The summarizer's queue: empty when there is nothing to do.
CREATE INDEX sessions_due ON sessions (last_at) WHERE unsummarized >= 3 OR episodes > 10;

-- The sessions that some process is summarizing. It may store its summary only while its row is here.
CREATE TABLE summary_claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    UNIQUE (user_id, session_id)
) STRICT;

-- The Anthropic tokens spent on a UTC day, by all users and processes together.
CREATE TABLE model_usage (
    day INTEGER PRIMARY KEY,
    tokens INTEGER NOT NULL
) STRICT;
