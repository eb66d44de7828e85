//! Stored sessions for scripts and people. These formats are public: fields may be added, never
//! changed.

mod json;
mod markdown;

use std::collections::HashSet;

use model::{Result, SearchFilter, Session, SessionId};
use serde_json::Value;
use store::Store;

use crate::{changes::breaches, history, home::Home, search};
use json::Export;
pub(crate) use markdown::breach_summary;
pub use markdown::summary;

/// Read access to the sessions, without starting any service.
pub struct Archive {
    store: Store,
    home: Home,
}

impl Archive {
    pub fn open(home: &Home) -> Result<Self> {
        Ok(Self { store: Store::open(&home.database()?, || {})?, home: home.clone() })
    }

    /// Newest first, across projects.
    pub fn sessions(&self, search: Option<&str>) -> Result<Vec<Session>> {
        self.store.read(|db| {
            let mut sessions = db.sessions(0)?;
            if let Some(text) = search {
                let found: HashSet<_> =
                    search::search(db, text, &SearchFilter::default(), u32::MAX)?
                        .iter()
                        .map(|hit| hit.session)
                        .collect();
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
        self.store.read(|db| {
            let session = db.session(id)?;
            Ok(Export {
                terminal_command: history::resumption(&self.home, db, &session)?
                    .map(|it| it.command),
                session,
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
