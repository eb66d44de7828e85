-- The agent's own id for the session and for the turn's last message, from where it can fork.
ALTER TABLE turns ADD COLUMN fork_point TEXT;
-- The session whose changes this one reviews.
ALTER TABLE sessions ADD COLUMN reviews TEXT REFERENCES sessions ON DELETE SET NULL;
CREATE INDEX sessions_reviews ON sessions (reviews) WHERE reviews IS NOT NULL;

CREATE INDEX items_commits ON items (session_id, position) WHERE kind = 'notice' AND body ->> 'commit' IS NOT NULL;

-- A row outlives its session, or deleting the tries that lost would flatter their agents.
CREATE TABLE tries (
    group_id TEXT NOT NULL,
    session_id TEXT UNIQUE REFERENCES sessions ON DELETE SET NULL,
    agent TEXT NOT NULL,
    -- That of the message which was tried.
    position INTEGER NOT NULL,
    kept INTEGER
) STRICT;
