//! What an agent says to `frond hook`, and what it is told back. Nothing here judges a call.

mod answer;
mod dialect;
mod event;
mod forward;
#[cfg(test)]
mod tests;
mod tools;

pub(crate) use answer::{Answer, holds_reason, stop_reason};
pub(crate) use dialect::{Dialect, command_line, opencode_plugin};
pub(crate) use event::{Call, EVENT_LIMIT, Event};
pub(crate) use forward::{
    Forwarded, ROUTE, forward, is_session_variable, refuse_agents, session_variables,
};
