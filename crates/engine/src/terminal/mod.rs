//! Rules for agents that run in a terminal: Frond's hook in their own settings, and its answers when
//! no engine runs.

mod agents;
mod answer;
mod command;
mod entries;
mod install;
mod json;

pub(crate) use agents::folder as agent_folder;
pub use answer::answer_hook;
pub use install::TerminalHooks;
