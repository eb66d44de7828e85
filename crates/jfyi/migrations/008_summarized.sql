-- Summarizing an interaction changes one total, so it need not be counted out of them all and in again.
DROP TRIGGER interaction_amended;

-- An interaction's user, agent, session and time never change.
CREATE TRIGGER interaction_amended
AFTER UPDATE OF was_corrected, correction_latency_s, friction ON interactions BEGIN
    INSERT INTO tally VALUES (-1, OLD.user_id, OLD.agent_id, OLD.session_id, OLD.was_corrected,
        OLD.correction_latency_s, OLD.friction, OLD.summarized, OLD.created_at);
    INSERT INTO tally VALUES (1, NEW.user_id, NEW.agent_id, NEW.session_id, NEW.was_corrected,
        NEW.correction_latency_s, NEW.friction, OLD.summarized, NEW.created_at);
END;

CREATE TRIGGER interaction_summarized AFTER UPDATE OF summarized ON interactions BEGIN
    UPDATE sessions SET unsummarized = unsummarized + (NOT NEW.summarized) - (NOT OLD.summarized)
    WHERE user_id = NEW.user_id AND session_id = NEW.session_id;
END;
