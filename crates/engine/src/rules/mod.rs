//! How well guards work: what they have done, and what new ones would do.

mod records;
mod trial;

pub(crate) use records::records;
pub(crate) use trial::{past_matches, validate};
