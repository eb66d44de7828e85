//! The rules that a developer writes for every agent.

mod block;
pub(crate) mod boosts;
mod budget;
pub(crate) mod deliveries;
mod draft;
mod effect;
pub(crate) mod fetches;
pub(crate) mod guard_list;
mod overview;
mod rule;
mod selection;
mod store;
mod warnings;

pub(crate) use self::effect::{Effect, History};
pub(crate) use self::overview::{RuleOverview, overview};
pub(crate) use self::rule::{NoteMoves, RuleChange, RuleScope};
pub(crate) use self::selection::{applying, in_category, in_force};
pub(crate) use self::store::{create, delete, extend, list, move_notes, promote, update};
pub(crate) use self::warnings::{Comparison, Validation};
pub(crate) use self::{block::render, budget::Budget, draft::Draft};
pub use self::{budget::Profile, guard_list::MAX_GUARDS, rule::NewRule, rule::Rule};
