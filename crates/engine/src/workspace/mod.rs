//! Folders, and the projects that they belong to.

mod fingerprint;
mod identity;
mod migration;
mod open;
mod roots;

pub(crate) use identity::follow_relink;
pub(crate) use migration::recover_stranded_rules;
pub(crate) use open::{current_key, latest, open};
pub(crate) use roots::{after_move, checkout, head, main_checkout};
