-- Earlier versions recorded Frond's scripted tour as if it were an agent. This takes it out of every
-- figure. What the user wrote during the tour stays, as notes and rules.

CREATE TEMP TABLE tour AS
SELECT id, user_id, session_id FROM interactions
WHERE agent_id IN (SELECT id FROM agents WHERE name = 'Scripted tour');

UPDATE rules SET boosts = boosts - (
    SELECT count(*) FROM relevant_rules
    WHERE interaction_id IN (SELECT id FROM tour)
    AND rule_id = rules.id AND boosted_revision = confidence_revision);

DELETE FROM episodes WHERE (user_id, session_id) IN (SELECT user_id, session_id FROM tour);
DELETE FROM interactions WHERE id IN (SELECT id FROM tour);
DELETE FROM agents WHERE name = 'Scripted tour';

DELETE FROM deliveries
WHERE agent_name = 'Scripted tour' AND rule_id IN (SELECT id FROM rules WHERE project_id IS NULL);

DROP TABLE tour;
