//! Stores a batch as the items, turns and corrections of a session.

use std::mem;

use jiff::{SignedDuration, Timestamp};
use model::{
    Activity, Body, Cause, Correction, CorrectionId, Delivery, Item, ItemId, Notice, NoticeLevel,
    Prompt, Result, SessionId, ToolStatus, TurnId,
};
use sha2::{Digest, Sha256};
use store::{AgentSession, Db, NewSession, Origin, StoredCorrection, Unindexed};
use transcripts::{Entry, Event};

use super::{
    read::{Batch, Content},
    report::Report,
};
use crate::{briefing, corrections, prompts, quote::one_line, session::manage::MAX_TITLE_LENGTH};

pub(super) enum Saved {
    Done,
    /// A session in which Frond has run turns has gained others, which its agent does not know of.
    Overtaken(SessionId),
    /// Nothing was stored, because Frond is running a turn of the session.
    Later,
}

pub(super) fn batch(
    db: &Db,
    batch: Batch,
    unindexed: &mut Vec<Unindexed>,
    report: &Report,
) -> Result<Saved> {
    let Batch { source, mut state, content, .. } = batch;
    let mut saved = Saved::Done;
    if let Some(content) = content {
        state.session = match db.agent_session(&content.agents_id)? {
            AgentSession::Stored(session) => Some(session),
            AgentSession::Deleted => None,
            AgentSession::Unknown => create(db, &content, report)?,
        };
        match state.session {
            Some(session) => saved = append(db, session, content, unindexed, report)?,
            None => state.bookmark = None,
        }
    }
    if !matches!(saved, Saved::Later) {
        db.put_source(&source, &state)?;
    }
    Ok(saved)
}

pub(super) fn retitle(db: &Db, session: SessionId, title: &str) -> Result<()> {
    let (stored, title) = (db.session(session)?, one_line(title, MAX_TITLE_LENGTH));
    if stored.imported && !title.is_empty() && stored.title != title {
        db.set_title(session, &title)
    } else {
        Ok(())
    }
}

fn create(db: &Db, content: &Content, report: &Report) -> Result<Option<SessionId>> {
    let Content { agents_id, agent, entries, place: Some(place), .. } = content else {
        return Ok(None);
    };
    let new =
        NewSession { project: place.project, dir: &place.dir, agent, worktree: None, setup: None };
    let session =
        db.create_session(&new, entries.first().map_or_else(Timestamp::now, |it| it.at))?;
    let typed = entries.iter().find_map(|entry| match &entry.event {
        Event::Prompt(text) => Some(text),
        _ => None,
    });
    let command = entries.iter().rev().find_map(|entry| match &entry.event {
        Event::Command(text) => Some(text),
        _ => None,
    });
    db.set_title(
        session,
        &prompts::title(&Prompt::new(typed.or(command).cloned().unwrap_or_default())),
    )?;
    db.mark_imported(session)?;
    briefing::adopt_agent_session(db, session, agents_id)?;
    report.session(session, Some(agent));
    Ok(Some(session))
}

fn append(
    db: &Db,
    session: SessionId,
    Content { agent, title, entries, .. }: Content,
    unindexed: &mut Vec<Unindexed>,
    report: &Report,
) -> Result<Saved> {
    let (stored, latest) = (db.session(session)?, db.latest_turn(session)?);
    if stored.activity != Activity::Idle || stored.title.is_empty() {
        return Ok(Saved::Later);
    }
    // The agent's file also has the turns that ran in Frond.
    let own_until = db.last_own_turn_end(session)?;
    let mut is_in_own_turn = latest.as_ref().is_some_and(|turn| !turn.imported);
    let mut writer = Writer {
        db,
        session,
        agent,
        turn: latest.map(|turn| turn.id),
        position: db.item_count(session)?,
        last_at: None,
        is_observing: corrections::is_observing(db)?,
        counts_if_answered: false,
        unindexed,
        report,
    };
    for entry in entries.into_iter().filter(|entry| Some(entry.at) > own_until) {
        is_in_own_turn &= !matches!(entry.event, Event::Prompt(_) | Event::Command(_));
        if !is_in_own_turn {
            // Gemini's files do not name their folder, so their reader could not do this.
            writer.add(entry.seen_from(&stored.dir))?;
        }
    }
    title.map_or(Ok(()), |title| retitle(db, session, &title))?;
    let Some(last_at) = writer.last_at else { return Ok(Saved::Done) };
    writer.end_turn()?;
    db.set_updated_at(session, last_at.max(stored.updated_at))?;
    report.session(session, None);
    Ok(if own_until.is_some() { Saved::Overtaken(session) } else { Saved::Done })
}

struct Writer<'a> {
    db: &'a Db<'a>,
    session: SessionId,
    agent: &'static str,
    turn: Option<TurnId>,
    /// That of the next item.
    position: u32,
    /// The time of the latest item that was added.
    last_at: Option<Timestamp>,
    is_observing: bool,
    /// The turn began with a slash command, most of which never reach the model.
    counts_if_answered: bool,
    unindexed: &'a mut Vec<Unindexed>,
    report: &'a Report,
}

impl Writer<'_> {
    fn add(&mut self, Entry { key, at, event }: Entry) -> Result<()> {
        let digest = Sha256::digest(key);
        let hash = digest.iter().take(8).fold(0, |all, byte| all << 8 | u64::from(*byte));
        let id = ItemId::derived(self.session, hash);
        let notice = |level, text: String| Body::Notice(Notice::new(level, text));
        let info = |text: String| notice(NoticeLevel::Info, text);
        let (agent, mut correction) = (self.agent, None);
        // A slash command can start work, as a message does.
        let may_begin_turn =
            matches!(event, Event::Prompt(_) | Event::Command(_)) || self.turn.is_none();
        let body = match event {
            Event::Prompt(text) => {
                Body::User(Prompt { delivery: Delivery::Delivered, ..Prompt::new(text) })
            }
            Event::Reply(text) => Body::Agent { text },
            Event::Thought(text) => Body::Thought { text },
            Event::Call(call) => Body::Tool(*call),
            Event::Denial(call, words) => {
                correction = Some((Cause::Denial, corrections::describe_denial(&call), words));
                Body::Tool(*call)
            }
            Event::Interruption => {
                correction = Some((Cause::Redirection, "Interrupted".into(), None));
                info("Stopped.".into())
            }
            Event::Command(command) => info(format!("Command: {command}")),
            Event::Compaction => {
                info(format!("{agent} shortened its memory of this session to a summary."))
            }
            Event::Rewind => info(format!("{agent} dropped the latest messages from its memory.")),
            Event::Failure(reason) => {
                notice(NoticeLevel::Warning, format!("{agent} could not answer. {reason}"))
            }
        };
        if may_begin_turn && self.db.find_item(id)?.is_none() {
            self.begin_turn(TurnId::of_event(at, hash), at, &body)?;
        }
        if let (Some(turn), Body::Agent { .. }) = (self.turn, &body)
            && mem::take(&mut self.counts_if_answered)
        {
            self.db.mark_import_unrecorded(turn)?;
        }
        let stored = if self.insert(id, at, &body)? {
            self.report
                .update(|summary| summary.tool_calls += u32::from(matches!(body, Body::Tool(_))));
            Some((self.turn, self.position - 1))
        } else {
            self.update_call(id, body)?
        };
        match (stored, correction) {
            (Some((Some(turn), position)), Some((cause, deed, words))) if self.is_observing => {
                let correction =
                    Correction { id: CorrectionId::of_event(at, hash), cause, deed, words };
                self.correct(turn, position, at, correction)
            }
            _ => Ok(()),
        }
    }

    /// Returns false if the item is there already.
    fn insert(&mut self, id: ItemId, at: Timestamp, body: &Body) -> Result<bool> {
        let origin = Origin { session: self.session, turn: self.turn, at };
        let Some(added) = self.db.add_item(origin, self.position, id, body)? else {
            return Ok(false);
        };
        self.unindexed.push(added);
        self.position += 1;
        self.last_at = self.last_at.max(Some(at));
        Ok(true)
    }

    /// Stores an outcome that came after its call was stored. Returns the call's turn and position.
    fn update_call(&self, id: ItemId, body: Body) -> Result<Option<(Option<TurnId>, u32)>> {
        if !matches!(&body, Body::Tool(call) if call.status != ToolStatus::Cancelled) {
            return Ok(None);
        }
        let (_, mut item) = self.db.item(id)?;
        if item.body == body || !matches!(item.body, Body::Tool(_)) {
            return Ok(None);
        }
        item.body = body;
        self.db.update_item(self.session, &item)?;
        Ok(Some((item.turn, item.position)))
    }

    /// `first` is the item that comes next.
    fn begin_turn(&mut self, id: TurnId, at: Timestamp, first: &Body) -> Result<()> {
        self.end_turn()?;
        if let Body::User(prompt) = first {
            self.take_as_reason(&prompt.text)?;
            self.report.update(|summary| summary.prompts += 1);
        }
        // A forked session begins with copies of turns, which count only once.
        let is_copy = self.db.has_turn(id)?;
        let id = *self.turn.insert(if is_copy { TurnId::generate() } else { id });
        let counts = self.is_observing && !is_copy;
        self.counts_if_answered = counts && !matches!(first, Body::User(_));
        self.db.add_imported_turn(
            self.session,
            id,
            self.position,
            at,
            counts && !self.counts_if_answered,
        )
    }

    fn end_turn(&self) -> Result<()> {
        self.turn.zip(self.last_at).map_or(Ok(()), |(turn, at)| self.db.end_turn(turn, at))
    }

    fn correct(
        &self,
        turn: TurnId,
        position: u32,
        at: Timestamp,
        correction: Correction,
    ) -> Result<()> {
        // Some agents end the turn at a denial, and note that as an interruption.
        let is_denial = |item: Item| matches!(item.body, Body::Tool(call) if call.was_refused());
        let repeats_denial = correction.cause == Cause::Redirection
            && self.db.item_at(self.session, position.saturating_sub(1))?.is_some_and(is_denial);
        if repeats_denial || self.db.find_correction(correction.id)?.is_some() {
            return Ok(());
        }
        self.report.update(|summary| summary.corrections += 1);
        let (session, latency) = (self.session, SignedDuration::ZERO);
        let stored =
            StoredCorrection { correction, session, turn, position, edits: 0, latency, at };
        self.db.put_imported_correction(&stored)
    }

    /// As in Frond's own sessions, the next message is the reason for what ended the turn.
    fn take_as_reason(&self, words: &str) -> Result<()> {
        let Some(turn) = self.turn else { return Ok(()) };
        let unexplained =
            self.db.corrections(turn)?.pop().filter(|it| it.correction.words.is_none());
        let Some(mut latest) = unexplained.filter(|_| corrections::can_be_reason(words)) else {
            return Ok(());
        };
        let later = self.db.items(self.session, latest.position + 1..self.position)?;
        if !self.db.turn(turn)?.imported
            || later.iter().any(|item| matches!(item.body, Body::Tool(_)))
        {
            return Ok(());
        }
        latest.correction.words = Some(words.into());
        self.db.put_imported_correction(&latest)
    }
}
