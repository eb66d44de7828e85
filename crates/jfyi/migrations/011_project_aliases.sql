-- The other names of a project: its folders, and the remotes that it has had. Rules, notes and
-- interactions are stored under `key`, which is never itself an alias.
CREATE TABLE project_aliases (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    alias TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (user_id, alias)
) STRICT, WITHOUT ROWID;

CREATE INDEX interactions_by_project ON interactions (user_id, project_id, session_id);
