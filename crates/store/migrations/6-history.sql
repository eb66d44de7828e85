-- Items are no longer stored in the order of their times. So that searches still find the newest first
-- without sorting, a number is now the hour of its item, followed by 24 bits that count within it.
DROP TRIGGER item_added;
DROP TRIGGER item_changed;
DROP TRIGGER item_deleted;
DROP VIEW indexed_messages;
UPDATE items SET number = (max(at, 0) / 3600000 << 24) + number;

-- The messages, and each call's command and paths. Gemini has a command only as the title.
CREATE VIEW searchable AS
SELECT number, id, session_id, position, kind, at, unsettled, iif(kind != 'tool', body ->> 'text', concat_ws(
    char(10),
    coalesce(body ->> 'command', iif(body ->> 'toolKind' = 'execute', body ->> 'title', NULL)),
    (SELECT group_concat(value ->> 'path', char(10)) FROM json_each(body -> 'locations')),
    iif(body -> '$.locations[0]' IS NULL AND body ->> '$.content[0].kind' = 'diff',
        (SELECT group_concat(value ->> 'path', char(10)) FROM json_each(body -> 'content')), NULL)
)) AS text
FROM items WHERE kind IN ('user', 'agent', 'tool') AND (kind != 'user' OR body ->> 'label' IS NULL);

-- A call is stored again and again while it runs, so it is indexed only once it has ended.
CREATE VIEW indexable AS
SELECT number, text || '  ' AS text FROM searchable WHERE NOT (unsettled AND kind = 'tool');

INSERT INTO message_index (message_index) VALUES ('delete-all');
INSERT INTO message_index (rowid, text) SELECT * FROM indexable ORDER BY number;

-- New items are indexed by a statement of their own. With a trigger, each would write a segment.
CREATE TRIGGER item_changed AFTER UPDATE OF body ON items WHEN iif(
    NEW.kind = 'tool',
    NOT NEW.unsettled,
    NEW.kind IN ('user', 'agent')
    AND (NEW.kind, NEW.body -> 'text', NEW.body -> 'label') IS NOT (OLD.kind, OLD.body -> 'text', OLD.body -> 'label')
) BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
    INSERT INTO message_index (rowid, text) SELECT * FROM indexable WHERE number = NEW.number;
END;
CREATE TRIGGER item_deleted AFTER DELETE ON items WHEN OLD.kind IN ('user', 'agent', 'tool') BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
END;

ALTER TABLE sessions ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
-- As `unrecorded`, for changes that an import made. JFYI takes those in bulk, and without their text.
ALTER TABLE turns ADD COLUMN import_unrecorded INTEGER;
CREATE INDEX turns_import_unrecorded ON turns (import_unrecorded) WHERE import_unrecorded IS NOT NULL;

-- The agents' own ids of all sessions that Frond has run or imported. A row outlives its session,
-- which keeps a deleted one from being imported again.
CREATE TABLE agent_sessions (id TEXT PRIMARY KEY, session_id TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO agent_sessions
SELECT agent_state ->> 'session', id FROM sessions WHERE agent_state ->> 'session' IS NOT NULL;

-- How far each of the agents' files has been read.
CREATE TABLE sources (
    name TEXT PRIMARY KEY,
    -- Its size and time when all of it had been read.
    stamp TEXT,
    session_id TEXT REFERENCES sessions ON DELETE CASCADE,
    -- What it takes to read on. Null if the file is left out for good.
    bookmark TEXT
) STRICT;
CREATE INDEX sources_by_session ON sources (session_id);

-- Hashes of the wordings of suggested rules that the user has accepted or dismissed.
CREATE TABLE settled_suggestions (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
