//! Folders, and the projects that they belong to.

mod fingerprint;
mod identity;
mod locate;
mod migration;
mod open;
mod roots;
mod working_tree;

pub(crate) use identity::follow_relink;
pub(crate) use locate::{Located, locate};
pub(crate) use migration::recover_stranded_rules;
pub(crate) use open::{canonical_folder, current_key, latest, open};
pub(crate) use roots::{after_move, checkout, head, main_checkout};
