-- Triggers keep these totals and those in `agents`, so reading them never depends on how many
-- interactions there are, and no code that adds, amends or deletes one can forget them.

CREATE TABLE sessions (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT NOT NULL,
    interactions INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    friction_sum REAL NOT NULL DEFAULT 0,
    unsummarized INTEGER NOT NULL DEFAULT 0,
    episodes INTEGER NOT NULL DEFAULT 0,
    last_at INTEGER NOT NULL,
    UNIQUE (user_id, session_id)
) STRICT;

CREATE INDEX sessions_by_time ON sessions (user_id, last_at);
CREATE INDEX sessions_uncorrected ON sessions (user_id, last_at) WHERE corrections = 0;

-- `day` counts UTC days since the Unix epoch.
CREATE TABLE days (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    day INTEGER NOT NULL,
    interactions INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, day)
) STRICT, WITHOUT ROWID;

-- `bucket` is 0 for under 10 s, then 1 to 4 from 10, 30, 60 and 120 s.
CREATE TABLE latencies (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    bucket INTEGER NOT NULL,
    corrections INTEGER NOT NULL,
    PRIMARY KEY (user_id, bucket)
) STRICT, WITHOUT ROWID;

-- SQLite has no procedures. A row inserted into this view counts an interaction into the totals
-- (`sign` 1) or out of them (-1).
CREATE VIEW tally (sign, user_id, agent_id, session_id, corrected, latency, friction, summarized, at)
AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE false;

CREATE TRIGGER tallied INSTEAD OF INSERT ON tally BEGIN
    UPDATE agents SET
        interactions = interactions + NEW.sign,
        corrections = corrections + NEW.sign * NEW.corrected,
        friction_sum = friction_sum + NEW.sign * NEW.friction,
        latency_sum = latency_sum + NEW.sign * ifnull(NEW.latency, 0),
        latency_count = latency_count + NEW.sign * (NEW.latency IS NOT NULL)
    WHERE id = NEW.agent_id;

    UPDATE sessions SET
        interactions = interactions + NEW.sign,
        corrections = corrections + NEW.sign * NEW.corrected,
        friction_sum = friction_sum + NEW.sign * NEW.friction,
        unsummarized = unsummarized + NEW.sign * (NOT NEW.summarized)
    WHERE user_id = NEW.user_id AND session_id = NEW.session_id;

    UPDATE days SET
        interactions = interactions + NEW.sign,
        corrections = corrections + NEW.sign * NEW.corrected
    WHERE user_id = NEW.user_id AND day = NEW.at / 86400000;

    INSERT INTO latencies (user_id, bucket, corrections)
    SELECT id,
        (NEW.latency >= 10) + (NEW.latency >= 30) + (NEW.latency >= 60) + (NEW.latency >= 120),
        NEW.sign
    FROM users WHERE id = NEW.user_id AND NEW.latency IS NOT NULL
    ON CONFLICT DO UPDATE SET corrections = corrections + excluded.corrections;
END;

CREATE TRIGGER interaction_added AFTER INSERT ON interactions BEGIN
    INSERT INTO sessions (user_id, session_id, last_at)
    VALUES (NEW.user_id, NEW.session_id, NEW.created_at)
    ON CONFLICT DO UPDATE SET last_at = max(last_at, excluded.last_at);

    INSERT INTO days (user_id, day) VALUES (NEW.user_id, NEW.created_at / 86400000)
    ON CONFLICT DO NOTHING;

    UPDATE agents SET sessions = sessions + 1 WHERE id = NEW.agent_id AND NOT EXISTS (
        SELECT 1 FROM interactions
        WHERE agent_id = NEW.agent_id AND session_id = NEW.session_id AND id != NEW.id);

    INSERT INTO tally VALUES (1, NEW.user_id, NEW.agent_id, NEW.session_id, NEW.was_corrected,
        NEW.correction_latency_s, NEW.friction, NEW.summarized, NEW.created_at);
END;

-- An interaction's user, agent, session and time never change.
CREATE TRIGGER interaction_amended AFTER UPDATE ON interactions BEGIN
    INSERT INTO tally VALUES (-1, OLD.user_id, OLD.agent_id, OLD.session_id, OLD.was_corrected,
        OLD.correction_latency_s, OLD.friction, OLD.summarized, OLD.created_at);
    INSERT INTO tally VALUES (1, NEW.user_id, NEW.agent_id, NEW.session_id, NEW.was_corrected,
        NEW.correction_latency_s, NEW.friction, NEW.summarized, NEW.created_at);
END;

CREATE TRIGGER interaction_deleted AFTER DELETE ON interactions BEGIN
    INSERT INTO tally VALUES (-1, OLD.user_id, OLD.agent_id, OLD.session_id, OLD.was_corrected,
        OLD.correction_latency_s, OLD.friction, OLD.summarized, OLD.created_at);

    UPDATE agents SET sessions = sessions - 1 WHERE id = OLD.agent_id AND NOT EXISTS (
        SELECT 1 FROM interactions WHERE agent_id = OLD.agent_id AND session_id = OLD.session_id);

    DELETE FROM sessions
    WHERE user_id = OLD.user_id AND session_id = OLD.session_id AND interactions = 0;

    DELETE FROM days
    WHERE user_id = OLD.user_id AND day = OLD.created_at / 86400000 AND interactions = 0;
END;
