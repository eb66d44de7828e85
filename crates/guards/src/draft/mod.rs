//! Drafts guards from what the user denied, undid or allowed. No model is asked.

mod allowance;
mod denial;
mod vocabulary;

pub use allowance::draft_allowance;
pub use denial::{Draft, draft_denial, draft_path, is_replaced};
