//! Codex keeps the titles of all its sessions in one file of their own.

use std::{collections::HashMap, fs, path::Path};

use model::{Context, Result};
use serde::Deserialize;
use store::{AgentSession, Store};

use super::save;

#[derive(Deserialize)]
struct Title {
    id: String,
    thread_name: String,
}

pub(super) fn apply(store: &Store, path: &Path) -> Result<()> {
    let bytes = fs::read(path).context("Cannot be read")?;
    let text = String::from_utf8_lossy(&bytes);
    // A session that was renamed has several lines, and the last one counts.
    let lines = text.lines().filter_map(|line| serde_json::from_str::<Title>(line).ok());
    let titles: HashMap<_, _> = lines.map(|title| (title.id, title.thread_name)).collect();
    store.write(|db| {
        titles.iter().try_for_each(|(id, title)| match db.agent_session(id)? {
            AgentSession::Stored(session) => save::retitle(db, session, title),
            AgentSession::Unknown | AgentSession::Deleted => Ok(()),
        })
    })
}
