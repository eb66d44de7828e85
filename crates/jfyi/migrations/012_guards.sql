-- The parts of a rule that can be checked, as a JSON array.
ALTER TABLE rules ADD COLUMN guards TEXT NOT NULL DEFAULT '[]';
-- Whether a breach goes back to the agent without the user being asked.
ALTER TABLE rules ADD COLUMN send_back INTEGER NOT NULL DEFAULT 0;
