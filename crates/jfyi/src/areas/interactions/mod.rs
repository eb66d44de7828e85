//! The record of what agents answered and what became of it.

mod amendment;
mod exchange;
mod report;
mod store;
mod turns;

pub(crate) use self::store::{Scored, delete_excerpts, delete_idle_agents};
pub use self::turns::{Correction, Turn};
pub(crate) use self::{
    amendment::Amendment, exchange::Exchange, report::Report, turns::Observation,
};
