//! The index of accepted knowledge, within a budget.

use documents::Status;

use crate::{
    knowledge::{
        EntryState,
        search::{self, Words},
    },
    quote::{one_line, quote},
};

/// This many bytes are about 1,000 tokens, or 35 entries.
const BUDGET: usize = 4000;
const MAX_DESCRIPTION_LENGTH: usize = 200;

/// The section, and how many entries it names.
pub(super) fn of(states: &[EntryState]) -> (Option<String>, usize) {
    let entries = search::ranked(states, &Words::of(""));
    let (mut index, mut listed) = (String::new(), 0);
    for (entry, freshness) in &entries {
        let status = if freshness.status == Status::Active {
            String::new()
        } else {
            format!(" ({})", freshness.status.as_str())
        };
        let line = quote(&format!(
            "- {}{status}: {}\n",
            one_line(&entry.name, usize::MAX),
            one_line(&entry.description, MAX_DESCRIPTION_LENGTH)
        ));
        if index.len() + line.len() > BUDGET {
            index +=
                &format!("{} more are found only by `search-knowledge`.\n", entries.len() - listed);
            break;
        }
        index += &line;
        listed += 1;
    }
    (
        (!entries.is_empty())
            .then(|| format!(include_str!("knowledge.md"), count = entries.len(), index = index)),
        listed,
    )
}
