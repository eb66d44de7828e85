use model::Result;
use rusqlite::params;
use serde_json::{Map, Value};

use crate::{
    Db,
    sql::{Columns, Json},
};

impl Db<'_> {
    pub fn preferences(&self) -> Result<Map<String, Value>> {
        let rows = self.rows("SELECT * FROM preferences", [], |row| {
            Ok((row.get("key")?, row.json("value")?))
        })?;
        Ok(rows.into_iter().collect())
    }

    pub fn preference(&self, key: &str) -> Result<Option<Value>> {
        self.row("SELECT value FROM preferences WHERE key = ?1", [key], |row| row.json("value"))
    }

    /// Null removes the key.
    pub fn set_preference(&self, key: &str, value: &Value) -> Result<()> {
        if value.is_null() {
            return self.execute("DELETE FROM preferences WHERE key = ?1", [key]);
        }
        self.execute(
            "INSERT OR REPLACE INTO preferences VALUES (?1, ?2)",
            params![key, Json(value)],
        )
    }
}
