//! The rows of a table, where their cells do not match its columns.

use std::ops::Range;

use super::{
    line::{Line, OpenEmphasis},
    literals::Literals,
};
use crate::outline::MAX_COLUMNS;

impl Literals<'_> {
    /// Gives the table's columns: the header's, if the delimiter has room to be redrawn with them.
    pub(super) fn header(
        &mut self,
        range: Range<usize>,
        delimiter: Range<usize>,
        typed: usize,
    ) -> usize {
        let separators = self.separators(range);
        let wanted = separators.len() + 1;
        if wanted > typed && wanted <= MAX_COLUMNS {
            let mut marks = self.source[delimiter.clone()].replace([' ', '\t'], "").into_bytes();
            marks.dedup();
            marks.pop_if(|last| *last == b'|');
            marks.extend(b"|-".repeat(wanted - typed));
            if marks.len() <= delimiter.len() {
                marks.resize(delimiter.len(), b' ');
                self.masked.to_mut()[delimiter].copy_from_slice(&marks);
                return wanted;
            }
        }
        separators.into_iter().skip(typed - 1).for_each(|at| self.hide(at..at + 1));
        typed
    }

    /// The parser drops the cells that a row has too many, so they join its last cell.
    pub(super) fn row(&mut self, range: Range<usize>, columns: usize) {
        self.separators(range).into_iter().skip(columns - 1).for_each(|at| self.hide(at..at + 1));
    }

    /// Reads a row, and gives the places of the pipes between its cells.
    fn separators(&mut self, range: Range<usize>) -> Vec<usize> {
        self.keep_from_opening_a_block(range.clone());
        Line::new(self, range.clone(), OpenEmphasis::default(), true).read();
        let cells = &self.masked[range.clone()];
        let filled = cells.iter().rposition(|byte| !b"| \t".contains(byte)).unwrap_or(0);
        let separators = (1..filled).filter(|&at| cells[at] == b'|' && cells[at - 1] != b'\\');
        separators.map(|at| range.start + at).collect()
    }
}
