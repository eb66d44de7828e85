//! Files that the user points at: mentioned, attached or previewed.

pub(crate) mod attachments;
pub(crate) mod editor;
pub(crate) mod mentions;
pub(crate) mod preview;
