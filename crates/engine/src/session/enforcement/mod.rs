//! Enforces the user's guards in a session: before a call runs, and after its turn.

mod checks;
mod enforcer;
mod judged;
mod round;
mod rules;
mod run_guard;
mod screening;
mod wording;

pub(super) use enforcer::{Enforcer, FollowUp};
pub(super) use rules::place_of;
pub(super) use screening::Screening;
