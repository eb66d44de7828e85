//! A second opinion: another agent reviews a session's changes, in a session of its own.

use std::{fmt::Write, path::Path, sync::LazyLock};

use model::{Body, DiffLine, Error, LineComment, Prompt, Result, SessionId};
use regex::Regex;
use store::Place;

use super::{
    create::{self, Location},
    fork,
    registry::Drivers,
};
use crate::{
    acts,
    changes::review::{Reviewer, Scope},
    context::AppContext,
    quote::{name_some, one_line, quote},
    reading, workspace,
};

/// The files after this much of the diff are only named.
const MAX_DIFF_BYTES: usize = 150_000;
const MAX_GOAL_LENGTH: usize = 1000;
const GOALS: usize = 5;
const FILES_NAMED: usize = 100;

/// `- path:12: words`, with whatever marks a model puts around the place, and a block of code under it.
static FINDING: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"(?m)^[ \t]*(?:[-*•]|[0-9]+[.)])?[ \t]*[*`\[]*([^:*`\[\]\n]+):([0-9]+)(?:[-–][0-9]+)?[*`\]]*(?:\([^)\n]*\))?[*: \t–—-]*([^\s].*(?:\n[ \t]+[^\s*`-].*)*)(\s*\n[ \t]*```(?s:.*?)```)?";
    Regex::new(source).expect("the pattern is fixed and tested")
});

pub(crate) fn start(drivers: &Drivers, changes: &Reviewer, agent: &str) -> Result<SessionId> {
    let (cx, agent) = (&drivers.cx, drivers.launcher.agents.listed_name(agent)?);
    let (old, prompts) = cx
        .store
        .read(|db| Ok((db.session(changes.session)?, db.prompts(changes.session, u32::MAX)?)))?;
    let asked = prompts.iter().rev().filter_map(|item| match &item.body {
        Body::User(Prompt { label: None, text, .. }) => {
            Some(format!("- {}", one_line(text, MAX_GOAL_LENGTH)))
        }
        _ => None,
    });
    let mut asked: Vec<_> = asked.collect();
    asked.drain(asked.len().min(1)..asked.len().saturating_sub(GOALS).max(asked.len().min(1)));
    let text = format!(
        include_str!("review.md"),
        asked = quote(&asked.join("\n")),
        diff = quote(&unified_diff(changes)?)
    );
    let prompt = Prompt::labelled(format!("Asked to review the changes of {}", old.agent), text);
    let id = create::draft(cx, Location::SameAs(&old), &agent)?;
    drivers.change_queue(id, |db| {
        db.rename_session(id, &format!("Review of {}", old.title))?;
        db.share_subject(id, &old)?;
        db.set_reviewed(id, old.id)?;
        fork::link(db, old.id, id, &format!("{agent} was asked to review the changes."))?;
        db.enqueue(id, &prompt, Place::Last)
    })?;
    Ok(id)
}

fn unified_diff(changes: &Reviewer) -> Result<String> {
    let (scope, mut text, mut left_out) = (Scope::Since(None), String::new(), Vec::new());
    for file in changes.review(scope)?.files {
        let mut own =
            format!("--- {}\n+++ {}\n", file.from.as_ref().unwrap_or(&file.path), file.path);
        let diff = changes.file_diff(scope, &file.path)?;
        for hunk in diff.hunks {
            let _infallible = writeln!(own, "@@ -{} +{} @@", hunk.old_start, hunk.new_start);
            own.extend(hunk.lines.iter().flat_map(|line| match line {
                DiffLine::Same { text } => [" ", text, "\n"],
                DiffLine::Added { text } => ["+", text, "\n"],
                DiffLine::Removed { text } => ["-", text, "\n"],
                DiffLine::Gap => ["", "", ""],
            }));
        }
        own.extend(diff.remark.map(|remark| format!("({remark})\n")));
        if text.len() + own.len() <= MAX_DIFF_BYTES {
            text += &own
        } else {
            left_out.push(file.path)
        }
    }
    if !left_out.is_empty() {
        text +=
            &format!("Also changed, and too long to show: {}", name_some(&left_out, FILES_NAMED));
    }
    Some(text).filter(|it| !it.is_empty()).ok_or_else(|| {
        Error::new("This session has changed no files, so there is nothing to review.")
    })
}

/// Those of the latest turn. A line of prose that names no file of the working tree is none.
pub(crate) fn findings(cx: &AppContext, reviewer: SessionId) -> Result<Vec<LineComment>> {
    let (session, reply) = cx.store.read(|db| {
        let turn = db.latest_turn(reviewer)?.map(|turn| turn.id);
        Ok((db.session(reviewer)?, reading::turn_reply(db, reviewer, turn)?))
    })?;
    let root = workspace::checkout(session.dir.as_ref());
    let changed = cx
        .store
        .read(|db| db.reviewed(reviewer)?.map_or(Ok(Vec::new()), |it| db.changed_paths(it)))?;
    let comment = |found: regex::Captures| {
        let (name, line): (_, u32) = (found[1].trim(), found[2].parse().ok()?);
        let place = [&root, Path::new(&session.dir)]
            .iter()
            .find_map(|it| dunce::canonicalize(it.join(name)).ok());
        // A finding may be about a file that the session has deleted.
        let path = match &place {
            Some(place) => place.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/"),
            None => changed.iter().find(|it| *it == name)?.clone(),
        };
        let content = place.map_or(Some(Vec::new()), |it| acts::read_file(&it))?;
        let code = String::from_utf8_lossy(&content)
            .lines()
            .nth(line.saturating_sub(1) as usize)
            .unwrap_or_default()
            .into();
        let example = found
            .get(4)
            .map(|block| format!("\n{}", block.as_str().trim_matches('\n')))
            .unwrap_or_default();
        Some(LineComment {
            path,
            line,
            removed: false,
            code,
            text: one_line(&found[3], usize::MAX) + &example,
        })
    };
    Ok(FINDING.captures_iter(&reply).filter_map(comment).collect())
}
