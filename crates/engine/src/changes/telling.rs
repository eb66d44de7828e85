//! What the agent hears about its changes.

use model::{Body, Error, Extent, LineComment, Prompt, Result, SessionId};
use store::{Db, Revision};

use crate::quote::{one_line, quote};

const MOST_FILES: usize = 50;
const LONGEST_QUOTE: usize = 200;

/// What the user has undone or redone after `revision`.
pub(crate) fn undone_since(
    db: &Db,
    session: SessionId,
    revision: Revision,
) -> Result<Option<String>> {
    let files = db.undone_since(session, revision)?;
    let mut lines = Vec::new();
    for (position, file) in files.iter().take(MOST_FILES) {
        let state = match file.undone {
            Extent::All => "undone",
            Extent::Part => "partly undone",
            Extent::Nothing => "back in place",
        };
        let turn = match db.item_at(session, *position)?.map(|item| item.body) {
            Some(Body::User(prompt)) => one_line(&prompt.label.unwrap_or(prompt.text), 60),
            _ => String::new(),
        };
        lines.push(format!(
            "- {}: your change for \"{turn}\" is {state}",
            one_line(&file.path, usize::MAX)
        ));
    }
    if files.len() > MOST_FILES {
        lines.push(format!("- and {} more files", files.len() - MOST_FILES));
    }
    Ok((!lines.is_empty())
        .then(|| format!(include_str!("undone.md"), files = quote(&lines.join("\n")))))
}

pub(crate) fn comments(comments: &[LineComment]) -> Result<Prompt> {
    let label = match comments.len() {
        0 => return Err(Error::new("Add at least one comment.")),
        1 => "Commented on a changed line".into(),
        count => format!("Commented on {count} changed lines"),
    };
    let numbered = comments.iter().zip(1..).map(
        |(LineComment { path, line, removed, code, text }, number)| {
            let which = if *removed { "removed line" } else { "line" };
            format!(
                "{number}. {path}, {which} {line}:\n> {}\n{}",
                one_line(code, LONGEST_QUOTE),
                text.trim()
            )
        },
    );
    let comments = quote(&numbered.collect::<Vec<_>>().join("\n\n"));
    Ok(Prompt::labelled(label, format!(include_str!("comments.md"), comments = comments)))
}
