//! Sessions. Each live one has a driver: a thread that owns its agent and writes its transcript.

mod agent_events;
pub(crate) mod create;
mod driver;
mod ending;
mod enforcement;
pub(crate) mod fork;
mod forms;
pub(crate) mod guard_answers;
mod handle;
pub(crate) mod handover;
mod hook_gate;
mod launch;
mod link;
mod lock;
pub(crate) mod manage;
pub(crate) mod messages;
mod permissions;
mod prompt_parts;
mod questions;
mod recorder;
mod recovery;
mod registry;
pub(crate) mod replies;
pub(crate) mod reviewer;
mod scrub;
pub(crate) mod tries;
mod usage;

pub(crate) use handle::Unattended;
pub(crate) use hook_gate::HookGate;
pub(crate) use launch::Launcher;
pub(crate) use recovery::recover_abandoned;
pub(crate) use registry::Drivers;
