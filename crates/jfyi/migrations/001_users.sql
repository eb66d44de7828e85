-- Times are milliseconds since the Unix epoch, here and in every later migration.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    store_excerpts INTEGER NOT NULL DEFAULT 1
) STRICT;

INSERT INTO users (id, name) VALUES (1, 'local');

-- The tokens that have been issued and not revoked. `id` is the `jti` claim.
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT,
    scope TEXT NOT NULL CHECK (scope IN ('agent', 'owner')),
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
