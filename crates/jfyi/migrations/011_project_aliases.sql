-- The other names of a project: its folders, and the remotes that it has had. Rules, notes and
-- interactions are stored under `key`, which is never itself an alias.
CREATE TABLE project_aliases (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    alias TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (user_id, alias)
) STRICT, WITHOUT ROWID;

CREATE INDEX interactions_by_project ON interactions (user_id, project_id, session_id);

-- The rules that a project got as copies. They are dropped if it joins the original's again.
CREATE TABLE rule_copies (
    rule_id INTEGER PRIMARY KEY REFERENCES rules ON DELETE CASCADE,
    original_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE
) STRICT;

-- The rules that a checkout brought to a project, or found there, in case it joined by mistake.
CREATE TABLE rule_sides (
    rule_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE,
    checkout TEXT NOT NULL,
    brought INTEGER NOT NULL,
    PRIMARY KEY (rule_id, checkout)
) STRICT, WITHOUT ROWID;
