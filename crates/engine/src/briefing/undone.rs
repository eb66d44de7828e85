//! Tells the agent which of its changes the user has undone.

use model::{Body, Extent, Result, SessionId};
use store::{Db, Revision};

use crate::quote::{one_line, quote};

const MAX_FILES: usize = 50;

/// What the user has undone or redone after `revision`.
pub(super) fn since(db: &Db, session: SessionId, revision: Revision) -> Result<Option<String>> {
    let mut files = db.undone_since(session, revision)?;
    files.retain(|(_, file)| file.is_of_turn());
    let mut lines = Vec::new();
    for (position, file) in files.iter().take(MAX_FILES) {
        let state = match file.undone {
            Extent::All => "undone",
            Extent::Part => "partly undone",
            Extent::Nothing => "back in place",
        };
        let turn = match db.item_at(session, *position)?.map(|item| item.body) {
            Some(Body::User(prompt)) => one_line(&prompt.label.unwrap_or(prompt.text), 60),
            _ => String::new(),
        };
        let moved = file.from.as_ref().map(|from| format!(" (moved from {from})"));
        let name = one_line(&(file.path.clone() + &moved.unwrap_or_default()), usize::MAX);
        lines.push(format!("- {name}: your change for \"{turn}\" is {state}"));
    }
    if files.len() > MAX_FILES {
        lines.push(format!("- and {} more files", files.len() - MAX_FILES));
    }
    Ok((!lines.is_empty())
        .then(|| format!(include_str!("undone.md"), files = quote(&lines.join("\n")))))
}
