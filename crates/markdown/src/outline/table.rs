//! Where a table starts.

use memchr::memchr;

/// A wider table is shown as text. Nobody could read it, and laying it out stalls the window.
pub(crate) const MAX_COLUMNS: usize = 100;

/// How many cells a line would have as a header, counting every pipe that is not escaped.
pub(super) fn header_cells(text: &str) -> usize {
    if memchr(b'|', text.as_bytes()).is_none() {
        return 0;
    }
    let text = text.strip_prefix('|').unwrap_or(text);
    let pipes = text.matches('|').count() - text.matches("\\|").count();
    let is_closed = text.is_empty() || (text.ends_with('|') && !text.ends_with("\\|"));
    pipes + usize::from(!is_closed)
}

/// The columns of the table that `text` starts, if the line before it has that many `cells`.
pub(super) fn columns_under(cells: usize, text: &str) -> Option<usize> {
    delimiter_columns(text).filter(|&columns| columns <= cells.min(MAX_COLUMNS))
}

/// The columns of a line such as `|---|:-:|`.
pub(crate) fn delimiter_columns(text: &str) -> Option<usize> {
    if !text.bytes().all(|byte| b"|-: \t".contains(&byte)) || !text.contains('|') {
        return None;
    }
    let text = text.strip_prefix('|').unwrap_or(text);
    let cells = text.strip_suffix('|').unwrap_or(text).split('|');
    cells.map(|cell| cell.contains('-').then_some(1)).sum()
}
