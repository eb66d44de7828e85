-- How often agents asked for a rule themselves. Most of them name no session, so `deliveries`
-- cannot hold this.
CREATE TABLE fetches (
    rule_id INTEGER PRIMARY KEY REFERENCES rules ON DELETE CASCADE,
    times INTEGER NOT NULL,
    last_at INTEGER NOT NULL
) STRICT;
