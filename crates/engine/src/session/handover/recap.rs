//! What the next agent needs to know of a session, taken from the store alone. Every part is bounded.

use documents::{File, Folder, Plan};
use model::{Activity, AgendaStatus, Body, Delivery, DocumentKey, Item, Prompt, Result, Session};
use store::Db;

use crate::{
    prompts::is_slash_command,
    quote::{block_quote, one_line},
};

const MAX_GOAL_LENGTH: usize = 2000;
const MAX_EARLIER_RECAP_LENGTH: usize = 4000;
const MAX_PLAN_LENGTH: usize = 8000;
const MAX_MESSAGE_LENGTH: usize = 1200;
const MAX_LINE_LENGTH: usize = 160;
const MAX_TURNS: usize = 5;
const MAX_LINES: usize = 40;

pub(super) fn of(db: &Db, session: &Session) -> Result<String> {
    let items = db.prompts(session.id, u32::MAX)?;
    let prompts: Vec<(&Item, &Prompt)> = items
        .iter()
        .rev()
        .filter_map(|item| match &item.body {
            Body::User(prompt) => Some((item, prompt)),
            _ => None,
        })
        .collect();
    let earlier = prompts.first().and_then(|(_, prompt)| in_prompt(prompt));
    let turns = latest_turns(db, session, &prompts)?;
    let start = match earlier {
        Some(earlier) if turns.is_empty() => return Ok(earlier.into()),
        Some(earlier) => {
            ("Earlier, with another agent", block_quote(&start(earlier, MAX_EARLIER_RECAP_LENGTH)))
        }
        None => ("Goal", goal(db, session, &prompts)?),
    };
    let sections = [
        start,
        ("Approved plan", approved_plan(db, session)?),
        ("Latest turns", turns),
        ("To-do list", agenda(db, session)?),
        ("Changed files", list(db.changed_paths(session.id)?)),
    ];
    let filled = sections.into_iter().filter(|(_, text)| !text.is_empty());
    Ok(paragraphs(filled.map(|(heading, text)| format!("## {heading}\n{text}"))))
}

/// The recap in the message that opens a continued session.
pub(super) fn in_prompt(prompt: &Prompt) -> Option<&str> {
    prompt.label.as_ref()?;
    let (_, rest) = prompt.text.split_once("<frond-handover>")?;
    Some(rest.split_once("</frond-handover>")?.0.trim())
}

/// The task, and the user's first message.
fn goal(db: &Db, session: &Session, prompts: &[(&Item, &Prompt)]) -> Result<String> {
    let task = db.task_of(session.id)?.map(|it| format!("Task: {}\n{}", it.title, it.description));
    let first = prompts.iter().find(|(_, prompt)| !is_slash_command(&prompt.text));
    let texts = task.into_iter().chain(first.map(|(_, prompt)| words(prompt)));
    Ok(paragraphs(texts.map(|text| start(&text, MAX_GOAL_LENGTH))))
}

/// The lineage's latest approved plan, in the version that was approved. The file may have changed
/// since.
fn approved_plan(db: &Db, session: &Session) -> Result<String> {
    for slug in db.plans_in_subject_of(session.id)? {
        let Some(hash) = db.reviewed_plan(session.project.id, &slug)? else { continue };
        let reviewed = Plan::parse(&slug, &File::from_bytes(db.version(&hash)?));
        if let Ok(Plan { approved: true, goal, body, .. }) = reviewed {
            let path = Folder::new(&session.project.root).place(&DocumentKey::plan(&slug));
            let (goal, body) =
                (one_line(&goal, MAX_LINE_LENGTH), block_quote(&start(&body, MAX_PLAN_LENGTH)));
            return Ok(format!("{goal}\nSaved at {}\n{body}", path.display()));
        }
    }
    Ok(String::new())
}

fn latest_turns(db: &Db, session: &Session, prompts: &[(&Item, &Prompt)]) -> Result<String> {
    let delivered: Vec<_> =
        prompts.iter().filter(|(_, prompt)| prompt.delivery == Delivery::Delivered).collect();
    let skipped = delivered.len().saturating_sub(MAX_TURNS);
    let mut parts = Vec::new();
    if skipped > 0 {
        parts.push(format!("(The last {MAX_TURNS} of {}.)", delivered.len()));
    }
    for (item, prompt) in &delivered[skipped..] {
        parts.push(format!("User:\n{}", block_quote(&start(&words(prompt), MAX_MESSAGE_LENGTH))));
        let mut replies = db.replies(session.id, item.turn)?;
        let texts = replies.iter_mut().filter_map(|reply| reply.body.streamed_text());
        let reply = paragraphs(texts.map(|text| text.trim().to_owned()));
        if !reply.is_empty() {
            parts.push(format!(
                "{}:\n{}",
                session.agent,
                block_quote(&end(&reply, MAX_MESSAGE_LENGTH))
            ));
        }
    }
    if !parts.is_empty() {
        parts.extend(unfinished(db, session)?.map(String::from));
    }
    Ok(paragraphs(parts))
}

fn unfinished(db: &Db, session: &Session) -> Result<Option<&'static str>> {
    if session.activity != Activity::Idle {
        return Ok(Some("(The last turn did not finish. Files that it changed are not listed.)"));
    }
    let total = db.item_count(session.id)?;
    let last = db.items(session.id, total.saturating_sub(1)..total)?.pop();
    let failed =
        last.is_some_and(|item| matches!(item.body, Body::Notice(it) if it.remedy.is_some()));
    Ok(failed.then_some("(The last turn did not finish.)"))
}

fn agenda(db: &Db, session: &Session) -> Result<String> {
    let lines = db.agenda(session.id)?.into_iter().map(|entry| {
        format!(
            "[{}] {}",
            if entry.status == AgendaStatus::Completed { 'x' } else { ' ' },
            entry.text
        )
    });
    Ok(list(lines.collect()))
}

/// A message that Frond wrote appears as its label, so that its instructions are not given again.
fn words(prompt: &Prompt) -> String {
    let said = prompt.label.as_ref().map_or_else(|| prompt.text.clone(), |it| format!("({it})"));
    let files = prompt.attachments.iter().map(|file| format!("(Attached {})", file.name));
    paragraphs([said].into_iter().chain(files))
}

fn list(entries: Vec<String>) -> String {
    let shown = entries.iter().take(MAX_LINES).map(|entry| one_line(entry, MAX_LINE_LENGTH));
    let rest =
        (entries.len() > MAX_LINES).then(|| format!("and {} more", entries.len() - MAX_LINES));
    shown.chain(rest).map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n")
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn start(text: &str, limit: usize) -> String {
    let text = text.trim();
    text.char_indices().nth(limit).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// Keeps the end of the text, which is where a reply states its outcome.
fn end(text: &str, limit: usize) -> String {
    let cut = text.char_indices().nth_back(limit).map(|(at, letter)| at + letter.len_utf8());
    cut.map_or(text.into(), |cut| format!("…{}", &text[cut..]))
}
