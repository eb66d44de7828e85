use model::{Result, Topic};

use crate::{
    Db, Revision,
    sql::{Columns, Json},
};

impl Db<'_> {
    pub(crate) fn touch(&self, topic: Topic) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO topics SELECT ?1, revision FROM clock", [Json(topic)])
    }

    pub fn changed_topics(&self, since: Revision) -> Result<Vec<Topic>> {
        self.rows("SELECT topic FROM topics WHERE revision > ?1", [since], |row| row.json("topic"))
    }
}
