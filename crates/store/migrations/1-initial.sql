-- Ids are UUID text, times are milliseconds since the epoch.

-- Counts the commits. Rows carry the revision of their last change, so that a view in any process
-- can ask for what is new to it.
CREATE TABLE clock (revision INTEGER NOT NULL) STRICT;
INSERT INTO clock VALUES (0);

-- The same for pages that are read whole.
CREATE TABLE topics (topic TEXT PRIMARY KEY, revision INTEGER NOT NULL) STRICT;

-- One row per main checkout. Clones of one remote share a key, and with it their tasks.
CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    root TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    name TEXT NOT NULL
) STRICT;

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE subjects (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    origin TEXT NOT NULL CHECK (origin IN ('task', 'chat')),
    task_id TEXT UNIQUE REFERENCES tasks
) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    subject_id TEXT REFERENCES subjects,
    dir TEXT NOT NULL,
    agent TEXT NOT NULL,
    title TEXT NOT NULL,
    activity TEXT NOT NULL DEFAULT '"idle"',
    agenda TEXT NOT NULL DEFAULT '[]',
    modes TEXT,
    queue_paused INTEGER NOT NULL DEFAULT 0,
    -- The agent's own id for the session and what it has been told, as JSON.
    agent_state TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    revision INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_by_subject ON sessions (subject_id);

CREATE TABLE plans (
    project_id TEXT NOT NULL REFERENCES projects,
    slug TEXT NOT NULL,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- The slug as the agent gave it, without date or suffix.
    asked_as TEXT NOT NULL,
    goal TEXT NOT NULL,
    PRIMARY KEY (project_id, slug)
) STRICT;
CREATE INDEX plans_by_session ON plans (session_id);

CREATE TABLE items (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    position INTEGER NOT NULL,
    turn_id TEXT,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- Whether the item is in a state that only a running turn can end.
    unsettled INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session_id, position)
) STRICT;
CREATE INDEX items_unsettled ON items (session_id) WHERE unsettled;
CREATE INDEX items_actions ON items (session_id, position) WHERE kind IN ('card', 'invalid_tag');

-- The text of an item while it streams, so that saving costs the new piece and not the whole.
CREATE TABLE pieces (
    item_id TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    -- In bytes from the start of the item's text.
    start INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (item_id, start)
) STRICT;

CREATE TABLE queue (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    place INTEGER NOT NULL,
    prompt TEXT NOT NULL
) STRICT;
CREATE INDEX queue_by_session ON queue (session_id, place);

-- What each agent was told besides the user's words, and how many rules and entries it then knew.
CREATE TABLE tellings (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at INTEGER NOT NULL,
    as_system_prompt INTEGER NOT NULL,
    counts TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX tellings_by_session ON tellings (session_id);

-- Document bytes by their SHA-256.
CREATE TABLE versions (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;

-- Every version of an entry that the user accepted or declined. The highest rowid is the latest.
CREATE TABLE entry_decisions (
    project_id TEXT NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES versions,
    accepted INTEGER NOT NULL,
    UNIQUE (project_id, name, hash)
) STRICT;

-- Entries that an agent wrote and the user has not decided on, with what was there before, if anything.
CREATE TABLE agent_writes (
    project_id TEXT NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    hash_before TEXT REFERENCES versions,
    PRIMARY KEY (project_id, name)
) STRICT;

CREATE TABLE reviewed_plans (
    project_id TEXT NOT NULL REFERENCES projects,
    slug TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES versions,
    PRIMARY KEY (project_id, slug)
) STRICT;

CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
