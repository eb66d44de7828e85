use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::notes::{self, NewNote, Source};
use crate::base::{Caller, Result};
use crate::service::Jfyi;

impl Tool for NewNote {
    const INFO: ToolInfo = ToolInfo {
        name: "add_profile_note",
        description: include_str!("add_profile_note.md").trim_ascii_end(),
        cost: 60,
        always_on: false,
        example: r#"{"text": "Prefers early returns", "category": "style"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let user = caller.user;
        let note = jfyi.write(move |db| notes::create(db, user, self, Source::Agent)).await?;
        Ok(json!({ "note_id": note.id, "category": note.category, "text": note.text }))
    }
}
