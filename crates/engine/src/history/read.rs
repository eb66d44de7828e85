//! Turns sources into batches of entries, and leaves out the sessions that are not to be imported.

use std::{
    mem,
    ops::ControlFlow::{self, Break, Continue},
};

use jiff::{SignedDuration, Timestamp};
use model::{Context, Result};
use store::{AgentSession, SourceState, Store};
use transcripts::{Entry, Event, Reader, Skipped};

use super::{
    files::{self, AfterRecord},
    opencode,
    projects::{Place, Projects},
    report::Report,
    source::{Bookmark, Source, agent_name},
};

/// A file is saved in parts of about this size, so that memory does not grow with it.
const BATCH_BYTES: usize = 2 << 20;
/// A call without an outcome may still be running for this long.
const CALL_PATIENCE: SignedDuration = SignedDuration::from_mins(10);

/// Entries, and the state of their source once they are saved.
pub(super) struct Batch {
    pub source: String,
    pub state: SourceState,
    pub content: Option<Content>,
    /// How much was read for it.
    pub bytes: usize,
}

pub(super) struct Content {
    pub agents_id: String,
    pub agent: &'static str,
    pub title: Option<String>,
    /// Set if Frond did not have the session when the entries were read.
    pub place: Option<Place>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// Nothing has been said in it so far.
    Undecided,
    New,
    Stored,
    LeftOut,
}

/// Reads what is new in a source. `send` says whether to go on.
pub(super) fn batches(
    store: &Store,
    source: &Source,
    projects: &mut Projects,
    report: &Report,
    send: &mut dyn FnMut(Batch) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let left_out = |bytes| {
        let state =
            SourceState { stamp: Some(source.stamp.clone()), session: None, bookmark: None };
        Batch { source: source.name.clone(), state, content: None, bytes }
    };
    let mut bookmark: Bookmark = match store.read(|db| db.source(&source.name))? {
        None => Bookmark::default(),
        Some(SourceState { bookmark: None, .. }) => return Ok(send(left_out(0))),
        // One that another version wrote in another form only costs reading the file again.
        Some(SourceState { bookmark: Some(json), .. }) => {
            serde_json::from_str(&json).unwrap_or_default()
        }
    };
    let mut batch = |bookmark: &Bookmark, entries: Vec<Entry>, verdict, stamp, bytes| {
        let (reader, about) = (&bookmark.reader, bookmark.reader.about());
        let place =
            (verdict == Verdict::New).then(|| projects.place(source, about, report)).transpose()?;
        let content =
            reader.format().filter(|_| verdict != Verdict::Undecided).map(|format| Content {
                agents_id: agents_id(source, reader),
                agent: agent_name(format),
                title: about.title.clone(),
                place,
                entries,
            });
        // Until there is a session, nothing is kept, so the file is read from its start again.
        let kept = if content.is_some() { bookmark } else { &Bookmark::default() };
        let bookmark =
            Some(serde_json::to_string(kept).context("Cannot note how far it was read")?);
        let state = SourceState { stamp, session: None, bookmark };
        Result::<_>::Ok(Batch { source: source.name.clone(), state, content, bytes })
    };
    let (mut entries, mut bytes, mut verdict) = (Vec::new(), 0, Verdict::Undecided);
    let flow = records(source, &mut bookmark, report, &mut |bookmark, size| {
        entries.extend(bookmark.reader.take_entries());
        bytes += size;
        if verdict == Verdict::Undecided && (has_answer(&entries) || bytes >= BATCH_BYTES) {
            verdict = decide(store, source, &bookmark.reader, &entries)?;
        }
        Ok(match verdict {
            Verdict::LeftOut => Break(()),
            Verdict::New | Verdict::Stored if bytes >= BATCH_BYTES => send(batch(
                bookmark,
                mem::take(&mut entries),
                verdict,
                None,
                mem::take(&mut bytes),
            )?),
            _ => Continue(()),
        })
    })?;
    if flow.is_break() && verdict != Verdict::LeftOut {
        return Ok(flow);
    }
    let unfinished = bookmark.reader.unfinished_calls();
    let may_run =
        unfinished.iter().any(|call| call.at.duration_until(Timestamp::now()) < CALL_PATIENCE);
    if !may_run {
        entries.extend(unfinished);
    }
    if verdict == Verdict::Undecided {
        verdict = decide(store, source, &bookmark.reader, &entries)?;
    }
    if verdict == Verdict::LeftOut {
        report.update(|summary| summary.left_out += 1);
        return Ok(send(left_out(bytes)));
    }
    // Without a stamp, the next import looks at the source again.
    let stamp = (!may_run).then(|| source.stamp.clone());
    Ok(send(batch(&bookmark, entries, verdict, stamp, bytes)?))
}

/// The agent's name and its id for the session, if an import would add that. It reads only the start.
pub(super) fn peek(store: &Store, source: &Source) -> Result<Option<(&'static str, String)>> {
    let (mut bookmark, mut entries) = (Bookmark::default(), Vec::new());
    let _ended_or_not = records(source, &mut bookmark, &Report::default(), &mut |bookmark, _| {
        entries.extend(bookmark.reader.take_entries());
        Ok(if has_answer(&entries) { Break(()) } else { Continue(()) })
    })?;
    let reader = &bookmark.reader;
    let is_new = decide(store, source, reader, &entries)? == Verdict::New;
    Ok(reader
        .format()
        .filter(|_| is_new)
        .map(|format| (agent_name(format), agents_id(source, reader))))
}

fn records(
    source: &Source,
    bookmark: &mut Bookmark,
    report: &Report,
    after_record: &mut AfterRecord,
) -> Result<ControlFlow<()>> {
    let Some(row) = &source.row else { return files::read(source, bookmark, report, after_record) };
    bookmark.reader.set_opencode_session(row.id.clone(), row.dir.clone(), row.title.clone());
    let latest = opencode::read(&source.path, &row.id, bookmark.offset, |record| {
        match bookmark.reader.read(record) {
            Ok(()) => {}
            Err(Skipped::Unknown(kind)) => report.unknown_record(&kind),
            Err(Skipped::Broken) => {
                report.problem(
                    &source.path,
                    format!("A part of {} is not JSON, and was passed over.", row.id),
                );
            }
        }
        after_record(bookmark, record.len())
    })?;
    bookmark.offset = latest.unwrap_or(bookmark.offset);
    Ok(latest.map_or(Break(()), |_| Continue(())))
}

/// By the agent's first answer, all that tells whose session it is has been read.
fn has_answer(entries: &[Entry]) -> bool {
    entries.iter().rev().take(8).any(|entry| is_answer(&entry.event))
}

fn is_answer(event: &Event) -> bool {
    matches!(event, Event::Reply(_) | Event::Call(_) | Event::Denial(..))
}

fn decide(store: &Store, source: &Source, reader: &Reader, entries: &[Entry]) -> Result<Verdict> {
    let about = reader.about();
    if about.is_subagent {
        return Ok(Verdict::LeftOut);
    }
    let has_content =
        || entries.iter().any(|it| is_answer(&it.event) || matches!(it.event, Event::Prompt(_)));
    Ok(match store.read(|db| db.agent_session(&agents_id(source, reader)))? {
        AgentSession::Stored(_) => Verdict::Stored,
        AgentSession::Deleted => Verdict::LeftOut,
        // Versions that noted no ids may have deleted it.
        AgentSession::Unknown if about.began_in_frond => Verdict::LeftOut,
        AgentSession::Unknown if has_content() => Verdict::New,
        AgentSession::Unknown => Verdict::Undecided,
    })
}

/// Claude resumes a session by the name of its file, whose first records may be copied from another.
fn agents_id(source: &Source, reader: &Reader) -> String {
    let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_named_by_id =
        reader.format() == Some(transcripts::Format::Claude) && stem.parse::<uuid::Uuid>().is_ok();
    match &reader.about().id {
        _ if is_named_by_id => stem.into(),
        Some(id) => id.clone(),
        None => source.name.clone(),
    }
}
