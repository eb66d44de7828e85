-- The content is in the file `artifacts/<user_id>/<id>` beside the database.
CREATE TABLE artifacts (
    id TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    session_id TEXT,
    type TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    compiled_view TEXT,
    created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX artifacts_by_session ON artifacts (user_id, session_id);
