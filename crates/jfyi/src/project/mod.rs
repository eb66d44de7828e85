//! Project identity. A project is stored under one key, and its folders and earlier remotes are
//! aliases of that key.

mod aliases;
mod changes;
mod folders;
mod key;
mod typed;

pub use self::key::project_key;
pub(crate) use self::{
    aliases::{Aliases, current_key},
    typed::resolve_typed,
};
