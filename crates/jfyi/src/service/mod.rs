//! [`Jfyi`], the handle that the tools, the routes and the embedding program all go through.

mod deletion;
mod handle;
mod projects;
mod reader;
mod recording;
mod rules;
mod session_tokens;
pub(crate) mod settings;
pub(crate) mod summarizer;
mod turns;

pub use self::{handle::Jfyi, reader::Reader, session_tokens::SessionToken};
