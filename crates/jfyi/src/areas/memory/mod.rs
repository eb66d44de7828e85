//! What agents can recall of a session.

pub(crate) mod episodes;
pub(crate) mod short_term;
