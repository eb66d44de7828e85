-- A path can hold one project after another, so `root` is no longer unique. SQLite drops a
-- constraint only with its table.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE old_projects AS SELECT id, root, key, name FROM projects;
DROP TABLE projects;

-- One row per main checkout. Those of one project share a key, and with it their tasks.
CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    root TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    -- The last remote and commit that it was seen to have, and what marks its folder on the disk.
    remote TEXT,
    head TEXT,
    folder_stamp TEXT,
    -- Another repository has taken its path.
    replaced INTEGER NOT NULL DEFAULT 0,
    -- An earlier version recorded it, and may have left its rules under a former key.
    may_have_stranded_rules INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX projects_by_root ON projects (root) WHERE NOT replaced;

INSERT INTO projects (id, root, key, name, remote, may_have_stranded_rules)
SELECT id, root, key, name, nullif(key, root), 1 FROM old_projects;
DROP TABLE old_projects;
