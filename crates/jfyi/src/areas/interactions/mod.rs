//! The record of what agents answered and what became of it.

mod amendment;
mod exchange;
mod imported;
mod report;
mod store;
mod turns;

pub(crate) use self::store::{Scored, delete_excerpts, delete_idle_agents};
pub(crate) use self::{
    amendment::Amendment, exchange::Exchange, imported::is_imported, report::Report,
    turns::Observation,
};
pub use self::{
    imported::ImportedTurn,
    turns::{Correction, Turn},
};
