//! A message that grows, and the splices that keep a view of it up to date.

use std::ops::Range;

use model::{Block, Splice};

use crate::{
    open_end::OpenEnd,
    resume::Resume,
    run::Run,
    writer::{Written, write},
};

/// A larger push is a backlog, of which only the end is coloured at once.
const MAX_COLOURED_PUSH: usize = 16 * 1024;
/// A tail longer than this cannot be cut: a huge paragraph, say. Redoing it only once it has grown
/// by a share of its length keeps the total work linear. Up to here the work is quadratic, so the
/// limit is only a little more than a full run.
const MAX_EAGER_TAIL: usize = 20 * 1024;
const LAZY_TAIL_SHARE: usize = 64;

/// The rendering of one message.
///
/// While it streams, only its tail is parsed. What depends on distant text (link references, and
/// whether a long list is loose) is put right by [`finish`](Self::finish).
pub struct Document {
    text: String,
    /// How much of the text the runs show.
    rendered: usize,
    runs: Vec<Run>,
    tail: Resume,
    open_end: Option<OpenEnd>,
    colours_eagerly: bool,
}

impl Document {
    pub fn streaming() -> Self {
        Self::finished(String::new())
    }

    /// New code stays plain too, until [`highlight`](Self::highlight) is called.
    pub fn without_colours(self) -> Self {
        Self { colours_eagerly: false, ..self }
    }

    /// A message from history. Its code is plain until [`highlight`](Self::highlight) is called.
    pub fn finished(text: String) -> Self {
        let Written { runs, resume, .. } = write(&text, &Resume::default());
        let tail = resume.unwrap_or_default();
        Self { rendered: text.len(), text, runs, tail, open_end: None, colours_eagerly: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn blocks(&self) -> Vec<Block> {
        self.runs.iter().map(Run::block).collect()
    }

    /// Adds text. New code comes coloured, unless there is a great deal of it or it continues code
    /// that is still plain.
    pub fn push(&mut self, text: &str) -> Option<Splice> {
        self.text.push_str(text);
        let added = self.text.len() - self.rendered;
        let tail = self.text.len() - self.tail.offset;
        if added == 0 || (tail > MAX_EAGER_TAIL && added < tail / LAZY_TAIL_SHARE) {
            return None;
        }

        if let (Some(end), Some(run)) = (&mut self.open_end, self.runs.last_mut())
            && end.extend(run, &self.text, self.rendered)
        {
            self.rendered = self.text.len();
            let last = self.runs.len() - 1;
            self.colour_from(last);
            return Some(self.splice(last..last + 1, 1));
        }

        let from = self.tail.run;
        let old = self.render_tail();
        let backlog = if added > MAX_COLOURED_PUSH { self.runs.len().saturating_sub(1) } else { 0 };
        self.colour_from(from.max(backlog));
        self.difference(from, &old)
    }

    /// Renders the text in one piece and patches the blocks that differ. The splices apply in order.
    pub fn finish(&mut self) -> Vec<Splice> {
        self.tail = Resume::default();
        let old = self.render_tail();
        if old.len() != self.runs.len() {
            return self.difference(0, &old).into_iter().collect();
        }
        let changed = (0..old.len()).filter(|&index| !old[index].looks_like(&self.runs[index]));
        changed.map(|index| self.splice(index..index + 1, 1)).collect()
    }

    /// Colours one block, if it needs it. Earlier runs of the same code are read first, once.
    pub fn highlight(&mut self, index: usize) -> Option<Splice> {
        if !self.runs.get(index)?.needs_highlight() {
            return None;
        }
        let waits_for_previous =
            |run: &Run| run.codes.first().is_some_and(|code| code.continued && !code.has_colours());
        let first =
            self.runs[..=index].iter().rposition(|run| !waits_for_previous(run)).unwrap_or(0);
        (first..index).for_each(|earlier| self.compute_colours(earlier));
        self.show_colours(index);
        Some(self.splice(index..index + 1, 1))
    }

    pub(crate) fn highlight_all(&mut self) {
        (0..self.runs.len()).for_each(|index| self.show_colours(index));
    }

    fn colour_from(&mut self, first: usize) {
        if self.colours_eagerly {
            (first..self.runs.len()).for_each(|index| self.show_colours(index));
        }
    }

    /// Replaces the runs of the tail, keeping their colours, and returns the old ones.
    fn render_tail(&mut self) -> Vec<Run> {
        let Written { mut runs, resume, open_end } = write(&self.text, &self.tail);
        let mut old = self.runs.split_off(self.tail.run);
        let old_codes = old.iter_mut().flat_map(|run| &mut run.codes);
        let mut previous_is_same = true;
        for (code, earlier) in runs.iter_mut().flat_map(|run| &mut run.codes).zip(old_codes) {
            if previous_is_same || !code.continued {
                code.inherit(earlier);
            }
            previous_is_same = code.has_colours() && code.text == earlier.text;
        }
        self.runs.append(&mut runs);
        (self.rendered, self.open_end) = (self.text.len(), open_end);
        if let Some(tail) = resume {
            self.tail = tail;
        }
        old
    }

    fn compute_colours(&mut self, index: usize) {
        let (before, rest) = self.runs.split_at_mut(index);
        let previous = before.last().and_then(|run| run.codes.last());
        rest[0].codes.iter_mut().for_each(|code| code.compute_colours(previous));
    }

    fn show_colours(&mut self, index: usize) {
        self.compute_colours(index);
        self.runs[index].codes.iter_mut().for_each(|code| code.shown = code.has_colours());
    }

    /// The smallest splice that turns `old` into the runs from `from` on.
    fn difference(&self, from: usize, old: &[Run]) -> Option<Splice> {
        let same = |(old, new): &(&Run, &Run)| old.looks_like(new);
        let new = &self.runs[from..];
        let leading = old.iter().zip(new).take_while(same).count();
        let trailing =
            old[leading..].iter().rev().zip(new[leading..].iter().rev()).take_while(same).count();
        let inserted = from + leading..self.runs.len() - trailing;
        let removed = old.len() - leading - trailing;
        (removed > 0 || !inserted.is_empty()).then(|| self.splice(inserted, removed))
    }

    fn splice(&self, inserted: Range<usize>, removed: usize) -> Splice {
        let from = inserted.start as u32;
        Splice {
            from,
            remove: removed as u32,
            insert: self.runs[inserted].iter().map(Run::block).collect(),
        }
    }
}
