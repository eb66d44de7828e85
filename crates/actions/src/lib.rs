//! `fyllo-action` tags: finding them in a streamed reply, validating them, limiting the cards they
//! make, and telling agents how to write them.
//!
//! Pure functions of text. It knows nothing of sessions, storage or what confirming a card does.

mod contract;
mod kinds;
mod limits;
mod open_tag;
mod scanner;
mod validate;

use serde_json::{Value, json};

pub use contract::{confirmation, contract};
pub use limits::{MAX_OPEN_RULES, refusal};
pub use scanner::{Piece, Scanner};
pub use validate::Tag;

/// The tags of a whole reply, in order.
pub fn scan(text: &str) -> Vec<Tag> {
    // Only `push` closes tags, so the scanner needs no `finish`.
    let pieces = Scanner::default().push(text).into_iter();
    pieces
        .filter_map(|piece| if let Piece::Closed(tag) = piece { Some(tag) } else { None })
        .collect()
}

/// A tag as `frond actions` prints it: `{"type", "payload"}` or `{"type", "error"}`.
pub fn to_json(tag: &Tag) -> Value {
    match tag {
        Ok(action) => json!(action),
        Err(invalid) => json!({ "type": invalid.type_name, "error": invalid.error }),
    }
}
