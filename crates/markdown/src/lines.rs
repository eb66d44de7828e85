//! Finds the ends of lines. A stream does so for every piece, and `memchr` is several times faster than `str`.

use std::iter;

use memchr::{memchr, memrchr};

pub(crate) fn line_start(source: &str, offset: usize) -> usize {
    memrchr(b'\n', &source.as_bytes()[..offset]).map_or(0, |end| end + 1)
}

pub(crate) fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let end = memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1);
        let line;
        (line, text) = text.split_at(end);
        (end > 0).then_some(line)
    })
}
