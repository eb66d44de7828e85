-- The index now only says which messages hold a run of three characters, not where, which makes it
-- a fraction of the size. Two characters of padding make each character the start of a run.
DROP TRIGGER item_added;
DROP TRIGGER item_changed;
DROP TRIGGER item_deleted;
DROP TABLE message_index;

CREATE VIRTUAL TABLE message_index USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'trigram', detail = none
);
CREATE VIRTUAL TABLE message_trigrams USING fts5vocab (message_index, instance);

CREATE VIEW indexed_messages AS SELECT number, text || '  ' AS text FROM messages WHERE text != '';
INSERT INTO message_index (rowid, text) SELECT * FROM indexed_messages ORDER BY number;

CREATE TRIGGER item_added AFTER INSERT ON items WHEN NEW.kind IN ('user', 'agent') BEGIN
    INSERT INTO message_index (rowid, text) SELECT * FROM indexed_messages WHERE number = NEW.number;
END;
CREATE TRIGGER item_changed AFTER UPDATE OF body ON items WHEN NEW.kind IN ('user', 'agent')
AND (NEW.kind, NEW.body -> 'text', NEW.body -> 'label') IS NOT (OLD.kind, OLD.body -> 'text', OLD.body -> 'label')
BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
    INSERT INTO message_index (rowid, text) SELECT * FROM indexed_messages WHERE number = NEW.number;
END;
CREATE TRIGGER item_deleted AFTER DELETE ON items WHEN OLD.kind IN ('user', 'agent') BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
END;

-- For what is looked for at each start, or again and again while a window is open.
CREATE INDEX sessions_busy ON sessions (id) WHERE activity != '"idle"';
CREATE INDEX sessions_drafts ON sessions (created_at) WHERE title IS NULL;
CREATE INDEX deleted_sessions_by_revision ON deleted_sessions (revision);
CREATE INDEX undos_unapplied ON undos (number) WHERE NOT applied;
