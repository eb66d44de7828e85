-- The columns of the original server's version 8 that an import reads, with made-up rows.
CREATE TABLE users (id INTEGER PRIMARY KEY, email);
CREATE TABLE profile_rules (id INTEGER PRIMARY KEY, user_id, text, category, archived, created_at, updated_at);
CREATE TABLE profile_notes (id INTEGER PRIMARY KEY, user_id, text, category, confidence, source, agent_name, created_at, updated_at);
CREATE TABLE rule_note_links (rule_id, note_id);
CREATE TABLE agents (id INTEGER PRIMARY KEY, user_id, name, model);
CREATE TABLE interactions (id INTEGER PRIMARY KEY, user_id, agent_id, session_id, was_corrected, correction_latency_s, friction_score, metadata, created_at);
CREATE TABLE friction_events (id INTEGER PRIMARY KEY, user_id, agent_id, interaction_id, event_type, description, created_at);
CREATE TABLE episodic_memory (id, user_id, session_id, event_type, summary, created_at);

INSERT INTO users VALUES (4, 'owner@example.com');
INSERT INTO profile_rules VALUES
    (1, 4, 'Be brief', 'Style', 0, '2026-01-05T10:00:00.123456+00:00', '2026-01-05T10:00:00.123456+00:00'),
    (2, 4, 'Use tabs', NULL, 1, '2026-01-05T10:00:00.123456+00:00', '2026-01-05T10:00:00.123456+00:00');
INSERT INTO profile_notes VALUES
    (7, 4, 'Writes to owner@example.com', 'general', 1.5, 'auto', 'alpha', '2026-01-04 09:00:00', '2026-01-04 09:00:00');
INSERT INTO rule_note_links VALUES (1, 7), (1, 99);
INSERT INTO agents VALUES (3, 4, 'alpha', 'model-1');
-- The last two differ only in their ids.
INSERT INTO interactions VALUES
    (1, 4, 3, 's', 1, 30.0, 0.81, '{"num_edits": 2}', '2026-01-05T11:00:00+00:00'),
    (2, 4, 3, 's', 0, 10.0, 0.0, NULL, '2026-01-05T11:01:00+00:00'),
    (3, 4, 3, 's', 0, 10.0, 0.0, NULL, '2026-01-05T11:01:00+00:00');
INSERT INTO friction_events VALUES (1, 4, 3, 1, 'correction', 'Too long', '2026-01-05T11:00:00+00:00');
INSERT INTO episodic_memory VALUES ('e', 4, 's', 'interaction_summary', 'Went well', '2026-01-05T12:00:00+00:00');

PRAGMA user_version = 8;
