//! Lines such as `[1]: https://…` and `[ERROR]: timeout`. The parser hides them all as definitions of
//! links, but those that no link uses were written to be read.

use std::{collections::BTreeSet, ops::Range};

use pulldown_cmark::{Event, Parser, Tag};

use super::literals::{Definitions, Literals};
use crate::parser::OPTIONS;

impl Literals<'_> {
    /// `candidates` are the starts of the lines that look like definitions.
    pub(super) fn show_unused_definitions(&mut self, candidates: impl Iterator<Item = usize>) {
        let mut candidates = candidates.peekable();
        if candidates.peek().is_none() {
            return;
        }
        let mut unused: BTreeSet<usize> = candidates.collect();
        let mut definitions = Definitions::new();
        let mut parser = Parser::new_ext(self.masked(), OPTIONS);
        while let Some(event) = parser.next() {
            if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
                && !definitions.contains_key(&*id)
                && let Some(used) = parser.reference_definitions().get(&id)
            {
                unused.remove(&used.span.start);
                let title = used.title.as_deref().unwrap_or_default();
                definitions
                    .insert(id.to_string(), self.target(&used.dest, title, used.span.clone()));
            }
        }
        self.definitions = definitions;
        unused.into_iter().for_each(|start| self.hide(start..start + 1));
    }

    /// The real destination and title of the link or definition at `range`.
    pub(crate) fn target(
        &self,
        destination: &str,
        title: &str,
        range: Range<usize>,
    ) -> (String, String) {
        let both = [destination, title].concat();
        let both = self.restore(&both, range);
        let (destination, title) =
            both.split_at_checked(destination.len()).unwrap_or((destination, title));
        (destination.into(), title.into())
    }
}
