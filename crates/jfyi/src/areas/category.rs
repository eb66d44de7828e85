//! The categories of rules and notes.

use crate::base::{Result, arguments};

/// The category of a rule or note that has none.
pub(crate) const GENERAL: &str = "general";

/// The category of rules whose text only says what their guards allow.
pub(crate) const ALLOWED: &str = "allowed";

/// A category as it is stored and compared.
pub(crate) fn category(name: &str) -> Result<String> {
    match name.trim() {
        "" => Ok(GENERAL.into()),
        name => Ok(arguments::user_line("category", name)?.to_lowercase()),
    }
}
