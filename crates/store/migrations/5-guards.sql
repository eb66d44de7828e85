-- What guards did, in Frond and in terminals. A row holds no command and names no session, so it
-- outlives the session. The rule is one of JFYI's.
CREATE TABLE guard_events (
    rule_id INTEGER NOT NULL,
    guard TEXT NOT NULL,
    agent TEXT NOT NULL,
    outcome TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- The name of the file in which a terminal's hook left it, so that no file counts twice.
    spool_name TEXT UNIQUE
) STRICT;
CREATE INDEX guard_events_by_rule ON guard_events (rule_id, agent, guard, outcome);

-- For trying a new guard on the latest calls.
CREATE INDEX items_calls ON items (number, session_id) WHERE kind = 'tool';

ALTER TABLE turns ADD COLUMN breaches TEXT NOT NULL DEFAULT '[]';

-- Corrections and messages that may deserve the offer of a rule, until they are compared with the rules.
CREATE TABLE offer_candidates (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    source TEXT NOT NULL
) STRICT;
-- An offer was a correction's id, and is now the whole draft as JSON.
UPDATE sessions SET offer = (
    SELECT json_object('correction', id, 'text', words) FROM corrections WHERE id = offer AND words IS NOT NULL
) WHERE offer IS NOT NULL;
CREATE INDEX corrections_by_time ON corrections (at);
