//! Project identity. A project is stored under one key, and its folders and earlier remotes are
//! aliases of that key.

mod aliases;
pub(crate) mod changes;
mod input;
mod key;

pub(crate) use self::aliases::{Aliases, current_key, is_known};
pub(crate) use self::input::{optional_project_id, project_id, resolve_typed};
pub use self::key::project_key;
