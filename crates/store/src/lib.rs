//! Frond's SQLite database: schema, migrations and queries.
//!
//! Several processes use it at once. It blocks, so callers keep it off async threads. It knows what
//! is stored, never why: agents, files and views are the engine's business.

mod breaches;
mod briefings;
mod changes;
mod cleanup;
mod commits;
mod corrections;
mod deprecated;
mod documents;
mod forks;
mod guard_events;
mod history;
mod items;
mod lineage;
mod offers;
mod options;
mod past_calls;
mod preferences;
mod projects;
mod queue;
mod search;
mod sessions;
mod sql;
mod store;
mod suggestions;
mod topics;
mod tries;
mod turns;

pub use breaches::StoredBreach;
pub use changes::Undo;
pub use corrections::StoredCorrection;
pub use documents::EntryDecision;
pub use guard_events::{GuardEvent, GuardOutcome, GuardTally};
pub use history::{AgentSession, ImportedTurn, SourceState};
pub use items::{Changed, Origin, Unindexed};
pub use offers::OfferCandidate;
pub use past_calls::PastCall;
pub use projects::Checkout;
pub use queue::Place;
pub use sessions::{Flag, NewSession};
pub use sql::{Db, Revision};
pub use store::Store;
pub use suggestions::Said;
pub use tries::StoredTry;
pub use turns::Turn;
