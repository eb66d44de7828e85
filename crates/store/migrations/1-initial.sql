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
    -- Null for a draft: a session that has no message yet, and is listed nowhere.
    title TEXT,
    renamed INTEGER NOT NULL DEFAULT 0,
    pinned INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    unseen INTEGER NOT NULL DEFAULT 0,
    worktree TEXT,
    -- The worktree's set-up command, until it has run.
    setup TEXT,
    silent_since INTEGER,
    activity TEXT NOT NULL DEFAULT '"idle"',
    agenda TEXT NOT NULL DEFAULT '[]',
    report TEXT NOT NULL DEFAULT '{}',
    queue_paused INTEGER NOT NULL DEFAULT 0,
    -- The agent's own id for the session and what it has been told, as JSON.
    agent_state TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    revision INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_by_subject ON sessions (subject_id);

CREATE TABLE deleted_sessions (id TEXT PRIMARY KEY, revision INTEGER NOT NULL) STRICT;

CREATE TABLE remembered_options (
    project_id TEXT NOT NULL REFERENCES projects,
    agent TEXT NOT NULL,
    option TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (project_id, agent, option)
) STRICT;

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
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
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
CREATE INDEX items_prompts ON items (number) WHERE kind = 'user';

-- What the user and the agents said, without what Frond wrote for a card.
CREATE VIEW messages AS
SELECT number, id, session_id, position, kind, body ->> 'text' AS text FROM items
WHERE (kind = 'agent' OR kind = 'user') AND body ->> 'label' IS NULL;

CREATE VIRTUAL TABLE message_index USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');

CREATE TRIGGER item_added AFTER INSERT ON items WHEN NEW.kind IN ('user', 'agent') BEGIN
    INSERT INTO message_index (rowid, text) SELECT number, text FROM messages WHERE number = NEW.number;
END;
CREATE TRIGGER item_changed AFTER UPDATE OF body ON items WHEN NEW.kind IN ('user', 'agent') BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
    INSERT INTO message_index (rowid, text) SELECT number, text FROM messages WHERE number = NEW.number;
END;
CREATE TRIGGER item_deleted AFTER DELETE ON items WHEN OLD.kind IN ('user', 'agent') BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
END;

-- The text of an item while it streams, so that saving costs the new piece and not the whole.
CREATE TABLE pieces (
    item_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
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
