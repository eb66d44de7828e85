//! The types that every other crate shares: ids, transcript items, commands, events and errors.
//!
//! Plain data only. It knows nothing of agents' protocols, SQLite or Tauri. The window's TypeScript
//! types are generated from here, and transcript items are stored in their serde form, so a change
//! to [`Body`] must keep reading what earlier versions wrote.

mod agent;
mod card;
mod command;
mod deprecated;
mod diff;
mod document;
mod enforcement;
mod error;
mod event;
mod git;
mod history;
mod hook;
mod id;
mod item;
mod knowledge;
mod lineage;
mod message;
mod offer;
mod process;
mod question;
mod reply;
mod rule;
mod search;
mod session;
mod settings;
mod suggestion;
mod surrogates;
mod task;
mod tool;
mod tries;
mod turn;

pub use agent::*;
pub use card::*;
pub use command::*;
pub use deprecated::*;
pub use diff::*;
pub use document::*;
pub use enforcement::*;
pub use error::*;
pub use event::*;
pub use git::*;
pub use guards::{Check, Effect, Guard};
pub use history::*;
pub use hook::*;
pub use id::*;
pub use item::*;
pub use knowledge::*;
pub use lineage::*;
pub use message::*;
pub use offer::*;
pub use process::background_command;
pub use question::*;
pub use reply::*;
pub use rule::*;
pub use search::*;
pub use session::*;
pub use settings::*;
pub use suggestion::*;
pub use surrogates::*;
pub use task::*;
pub use tool::*;
pub use tries::*;
pub use turn::*;
