//! The user's comments on changed lines, as one message for the agent.

use std::path::Path;

use model::{ChangedFile, DiffLine, Error, LineComment, Prompt, Result, SessionId};
use snapshots::{Change, Hunk, Undone};

use super::{net, review, versions::Versions};
use crate::{
    context::AppContext,
    quote::{one_line, quote},
};

const MAX_QUOTE_LENGTH: usize = 200;

pub(crate) struct Comments {
    pub prompt: Prompt,
    /// The comments on code that the user has undone. They count as the reason for the undo.
    pub on_undone: Vec<String>,
    pub on_kept: Vec<String>,
}

/// Where a commented line is by now.
struct Place {
    line: u32,
    is_in_file: bool,
    is_undone: bool,
}

pub(crate) fn gather(
    cx: &AppContext,
    session: SessionId,
    mut comments: Vec<LineComment>,
) -> Result<Comments> {
    comments.retain(|comment| !comment.text.trim().is_empty());
    let label = match comments.len() {
        0 => return Err(Error::new("Add at least one comment.")),
        1 => "Commented on a changed line".into(),
        count => format!("Commented on {count} changed lines"),
    };
    let (mut numbered, mut on_undone, mut on_kept) = (Vec::new(), Vec::new(), Vec::new());
    for (comment @ LineComment { path, line, removed, code, text }, number) in
        comments.iter().zip(1..)
    {
        // The comment matters more than its line number, so it is sent even if the file cannot be read.
        let found = find(cx, session, comment).inspect_err(|it| tracing::warn!("{it}"));
        let as_given = Place { line: *line, is_in_file: !removed, is_undone: false };
        let Place { line, is_in_file, is_undone } = found.ok().flatten().unwrap_or(as_given);
        let which = match (is_in_file, removed) {
            (true, _) => "line",
            (false, true) => "removed line",
            (false, false) => "former line",
        };
        let (code, text) = (one_line(code, MAX_QUOTE_LENGTH), text.trim());
        let quoted = if code.is_empty() { code } else { format!("> {code}\n") };
        numbered.push(format!("{number}. {path}, {which} {line}:\n{quoted}{text}"));
        if is_undone { &mut on_undone } else { &mut on_kept }.push(text.to_owned());
    }
    let text = format!(include_str!("comments.md"), comments = quote(&numbered.join("\n\n")));
    Ok(Comments { prompt: Prompt::labelled(label, text), on_undone, on_kept })
}

/// Looks for the commented line in each turn's diff, newest first, and then in the session's.
fn find(cx: &AppContext, session: SessionId, comment: &LineComment) -> Result<Option<Place>> {
    let (store, snapshots, path) = (&cx.store, &cx.snapshots, &comment.path);
    let stored: Vec<(ChangedFile, Versions)> =
        store.read(|db| db.changes(session, None, Some(path)))?;
    let of_turns = stored.into_iter().rev().map(|(_, it)| (it.operation, it.undone));
    let of_session = net::net_change(cx, session, 0, path, &[])?.map(|it| (it, Undone::default()));
    for (operation, undone) in of_turns.chain(of_session) {
        let Change { before, after, .. } = &operation.change;
        let hunks = snapshots.difference(&operation.change)?.hunks;
        let hunk = hunks.iter().position(|hunk| shows(hunk, comment));
        let (Some(hunk), Some(version)) = (hunk, if comment.removed { before } else { after })
        else {
            continue;
        };
        let root = store.read(|db| review::root(db, session))?;
        let name = if undone.whole { operation.source() } else { path };
        let (line, is_in_file) =
            snapshots.line_now(Path::new(&root), name, version, comment.line)?;
        let is_undone = undone.whole || undone.hunks.contains(&(hunk as u32));
        return Ok(Some(Place { line, is_in_file, is_undone }));
    }
    Ok(None)
}

fn shows(hunk: &Hunk, LineComment { line, removed, code, .. }: &LineComment) -> bool {
    let mut side = hunk.lines.iter().filter_map(|shown| match shown {
        DiffLine::Same { text } => Some(text),
        DiffLine::Added { text } => (!removed).then_some(text),
        DiffLine::Removed { text } => removed.then_some(text),
        DiffLine::Gap => None,
    });
    let start = if *removed { hunk.old_start } else { hunk.new_start };
    let text = line.checked_sub(start).and_then(|index| side.nth(index as usize));
    // The window cuts a long line short.
    text.is_some_and(|text| {
        text == code || code.strip_suffix('…').is_some_and(|it| text.starts_with(it))
    })
}
