//! Files that the user points at: mentioned, attached or previewed.

pub(crate) mod attachments;
pub(crate) mod external_editor;
pub(crate) mod folders;
pub(crate) mod mentions;
pub(crate) mod preview;
