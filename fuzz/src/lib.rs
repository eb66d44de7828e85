//! What the targets share.

/// `text` as a stream, in pieces of `size` bytes or the few more that complete a character.
pub fn pieces(mut text: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.ceil_char_boundary(size.max(1)));
        (!piece.is_empty()).then_some(piece)
    })
}
