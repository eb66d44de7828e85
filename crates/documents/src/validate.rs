use model::{DocumentKey, DocumentKind, Problem};

use crate::{Entry, File, Plan};

impl File {
    /// Why this cannot be read as the plan or entry `key`, if it cannot.
    pub fn problem(&self, key: &DocumentKey) -> Option<Problem> {
        match key.kind {
            DocumentKind::Plan => Plan::parse(&key.name, self).err(),
            DocumentKind::Entry => Entry::parse(&key.name, self).err(),
        }
    }
}
