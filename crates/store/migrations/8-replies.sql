-- A reply is now indexed by a statement of its own. In the trigger, SQLite held it a dozen times over.
DROP TRIGGER item_changed;
CREATE TRIGGER item_changed AFTER UPDATE OF body ON items WHEN iif(
    NEW.kind = 'tool',
    NOT NEW.unsettled,
    NEW.kind = 'user'
    AND (NEW.kind, NEW.body -> 'text', NEW.body -> 'label') IS NOT (OLD.kind, OLD.body -> 'text', OLD.body -> 'label')
) BEGIN
    DELETE FROM message_index WHERE rowid = OLD.number;
    INSERT INTO message_index (rowid, text) SELECT * FROM indexable WHERE number = NEW.number;
END;
