//! The tag scanner loses no text, closes only what it opened, and gives the same result wherever a
//! stream is cut.

#![no_main]

use actions::{Piece, Scanner};

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (size, text) = input;
    let whole = scan([text]);
    assert_eq!(scan(fuzz::pieces(text, usize::from(size % 16))), whole);

    let (mut source, mut is_open) = (String::new(), false);
    for piece in &whole {
        assert_eq!(is_open, !matches!(piece, Piece::Text(_) | Piece::Opened), "{whole:?}");
        match piece {
            Piece::Text(text) | Piece::TagText(text) => source.push_str(text),
            Piece::Opened | Piece::Closed(_) | Piece::Abandoned => is_open = !is_open,
        }
    }
    assert_eq!((source.as_str(), is_open), (text, false));
});

/// With neighbouring text joined.
fn scan<'a>(stream: impl IntoIterator<Item = &'a str>) -> Vec<Piece> {
    let mut scanner = Scanner::default();
    let mut pieces: Vec<_> = stream.into_iter().flat_map(|text| scanner.push(text)).collect();
    pieces.extend(scanner.finish());
    pieces.dedup_by(|next, kept| match (kept, next) {
        (Piece::Text(kept), Piece::Text(next)) | (Piece::TagText(kept), Piece::TagText(next)) => {
            kept.push_str(next);
            true
        }
        _ => false,
    });
    pieces
}
