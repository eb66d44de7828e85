//! The categories of rules and notes.

use crate::base::{Result, arguments};

/// The category of a rule or note that has none.
pub(crate) const GENERAL: &str = "general";

/// A category as it is stored and compared.
pub(crate) fn category(name: &str) -> Result<String> {
    match name.trim() {
        "" => Ok(GENERAL.into()),
        name => Ok(arguments::user_line("category", name)?.to_lowercase()),
    }
}
