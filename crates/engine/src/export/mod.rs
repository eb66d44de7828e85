//! Stored sessions for scripts and people. These formats are public: fields may be added, never
//! changed.

mod json;
mod markdown;

use std::collections::HashSet;

use model::{Result, Session, SessionId};
use serde_json::Value;
use store::Store;

use crate::{changes::breaches, home::Home, search};
use json::Export;
pub(crate) use markdown::breach_summary;
pub use markdown::summary;

/// Read access to the sessions, without starting any service.
pub struct Archive(Store);

impl Archive {
    pub fn open(home: &Home) -> Result<Self> {
        Store::open(&home.database()?, || {}).map(Self)
    }

    /// Newest first, across projects.
    pub fn sessions(&self, search: Option<&str>) -> Result<Vec<Session>> {
        self.0.read(|db| {
            let mut sessions = db.sessions(0)?;
            if let Some(text) = search {
                let found: HashSet<_> =
                    search::search(db, text, u32::MAX)?.iter().map(|hit| hit.session).collect();
                sessions.retain(|it| {
                    found.contains(&it.id) || it.title.to_lowercase().contains(&text.to_lowercase())
                });
            }
            Ok(sessions)
        })
    }

    pub fn sessions_json(&self, search: Option<&str>) -> Result<Value> {
        Ok(self.sessions(search)?.iter().map(json::session).collect())
    }

    pub fn json(&self, id: SessionId) -> Result<Value> {
        Ok(json::export(&self.export(id)?))
    }

    pub fn markdown(&self, id: SessionId) -> Result<String> {
        Ok(markdown::export(&self.export(id)?))
    }

    fn export(&self, id: SessionId) -> Result<Export> {
        self.0.read(|db| {
            Ok(Export {
                session: db.session(id)?,
                task: db.task_of(id)?,
                plans: db.plans_of(id)?.into_iter().map(|plan| plan.slug).collect(),
                items: db.items(id, 0..u32::MAX)?,
                breaches: breaches::since(db, id, 0)?,
            })
        })
    }
}

/// The actions in an agent's reply, which may be saved in any common encoding.
pub fn actions_json(reply: Vec<u8>) -> Value {
    actions::scan(&documents::File::from_bytes(reply).text()).iter().map(actions::to_json).collect()
}
