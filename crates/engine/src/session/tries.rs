//! One message for several agents, each in a worktree of its own with the same files.

use std::path::Path;

use jiff::Timestamp;
use model::{
    Body, BreachState, Error, NewWorktree, NoticeLevel, Prompt, Result, Session, SessionId, TaskId,
    Tries, Try, TryMessage, Workspace,
};
use store::{Db, Flag, Place, StoredTry};

use super::{
    create::{self, Location},
    fork::{self, SentMessage},
    manage,
    registry::Drivers,
    replies,
};
use crate::{
    changes::{
        breaches,
        undo_since::{self, Since},
    },
    prompts::{self, user_prompt},
    quote::one_line,
    repository::{self, Repository},
    workspace,
    worktree::{self, Worktree},
};

const MAX_TRIES: usize = 3;
const MAX_TEXT_LENGTH: usize = 400;

/// What all tries of a group begin with.
struct Start {
    workspace: Workspace,
    prompt: Prompt,
    task: Option<TaskId>,
    /// The session whose first items they copy, and how many.
    earlier: Option<(Session, u32)>,
    /// The turns whose changes they do not have.
    undone: Option<Since>,
}

pub(crate) fn start(
    drivers: &Drivers,
    message: TryMessage,
    agents: &[String],
    options: NewWorktree,
) -> Result<SessionId> {
    if !(1..=MAX_TRIES).contains(&agents.len()) {
        return Err(Error::new(format!("Pick between one and {MAX_TRIES} agents.")));
    }
    let agents = agents
        .iter()
        .map(|it| drivers.launcher.agents.listed_name(it))
        .collect::<Result<Vec<_>>>()?;
    let (cx, start) = (&drivers.cx, Start::read(drivers, message)?);
    let worktrees =
        start.make_worktrees(drivers, &agents, NewWorktree { branch: None, ..options.clone() })?;
    let mut sessions = Vec::new();
    for (agent, worktree) in agents.iter().zip(&worktrees) {
        let location = Location::Made {
            workspace: &start.workspace,
            worktree,
            setup: options.setup.as_deref(),
        };
        sessions.push(create::draft(cx, location, agent)?);
    }
    for &id in &sessions {
        drivers.change_queue(id, |db| start.begin(db, id, sessions[0]))?;
    }
    if let Some((old, _)) = &start.earlier {
        let text =
            format!("“{}” is tried with {}.", prompts::title(&start.prompt), agents.join(", "));
        cx.store.write(|db| fork::link(db, old.id, sessions[0], &text))?;
    }
    Ok(sessions[0])
}

impl Start {
    fn read(drivers: &Drivers, message: TryMessage) -> Result<Self> {
        let store = &drivers.cx.store;
        let (dir, prompt, task, earlier, undone) = match message {
            TryMessage::First { dir, task, text, attachments } => {
                (dir, user_prompt(text, attachments)?, task, None, None)
            }
            TryMessage::Next { session, text, attachments } => {
                let (session, count) =
                    store.read(|db| Ok((db.session(session)?, db.item_count(session)?)))?;
                (
                    session.dir.clone(),
                    user_prompt(text, attachments)?,
                    None,
                    Some((session, count)),
                    None,
                )
            }
            TryMessage::Sent { item } => {
                let sent = store.read(|db| SentMessage::read(db, item))?;
                let since = sent.since();
                (
                    sent.session.dir.clone(),
                    sent.prompt,
                    None,
                    Some((sent.session, sent.position)),
                    Some(since),
                )
            }
        };
        let workspace = workspace::open(&drivers.cx, &drivers.launcher.profile, &dir)?;
        Ok(Self { workspace, prompt, task, earlier, undone })
    }

    /// Either all are made, or none is left.
    fn make_worktrees(
        &self,
        drivers: &Drivers,
        agents: &[String],
        options: NewWorktree,
    ) -> Result<Vec<Worktree>> {
        let (cx, source) = (&drivers.cx, Repository::require(&self.workspace.dir)?);
        repository::refuse_during_turn(cx, &source.root)?;
        source.refuse_if_unfinished()?;
        let title = self
            .earlier
            .as_ref()
            .map_or_else(|| prompts::title(&self.prompt), |it| it.0.title.clone());
        let mut made = Vec::new();
        let filled = agents.iter().try_for_each(|agent| {
            let worktree =
                worktree::create(&cx.home, &self.workspace, &format!("{agent} {title}"), &options)?;
            let root = Path::new(&worktree.root).to_owned();
            made.push(worktree);
            if options.base.is_none() {
                worktree::copy_uncommitted(&source, &root)?;
            }
            self.undone.map_or(Ok(()), |since| undo_since::undo_in_copy(cx, since, &root))
        });
        match filled {
            Ok(()) => Ok(made),
            Err(cause) => {
                Err(made.iter().fold(cause, |cause, it| it.roll_back(&source.root, cause)))
            }
        }
    }

    fn begin(&self, db: &Db, id: SessionId, first: SessionId) -> Result<()> {
        let (new, mut prompt) = (db.session(id)?, self.prompt.clone());
        if let Some((old, count)) = &self.earlier {
            fork::copy(db, old, &new, *count)?;
            db.set_title(id, &old.title)?;
            prompt.mode.take_if(|_| old.agent != new.agent);
        }
        self.task.map_or(Ok(()), |task| db.join_task(id, task))?;
        prompts::name_draft(db, id, &prompt)?;
        db.add_try(first, id, &new.agent)?;
        db.enqueue(id, &prompt, Place::Last)
    }
}

pub(crate) fn compare(db: &Db, session: SessionId) -> Result<Tries> {
    let stored = db.tries(session)?;
    let first =
        stored.first().ok_or_else(|| Error::new("This session is not one of several tries."))?;
    let prompts = db.prompts(first.session, u32::MAX)?;
    let message =
        match prompts.into_iter().rfind(|it| it.position >= first.position).map(|it| it.body) {
            Some(Body::User(prompt)) => {
                one_line(&prompt.label.unwrap_or(prompt.text), MAX_TEXT_LENGTH)
            }
            _ => String::new(),
        };
    Ok(Tries { message, tries: stored.iter().map(|it| describe(db, it)).collect::<Result<_>>()? })
}

fn describe(db: &Db, &StoredTry { session, position, kept }: &StoredTry) -> Result<Try> {
    let mut turns = db.turns(session, position..u32::MAX, 0)?;
    turns.retain(|turn| turn.position >= position);
    let (mut seconds, mut stops) = (0, 0);
    for turn in &turns {
        seconds += turn
            .ended_at
            .unwrap_or_else(Timestamp::now)
            .duration_since(turn.began_at)
            .as_secs()
            .max(0) as u32;
        stops += db
            .calls(session, turn.id)?
            .iter()
            .filter(|it| matches!(&it.body, Body::Tool(call) if call.was_stopped()))
            .count() as u32;
    }
    let mut found = breaches::since(db, session, position)?;
    found.retain(|(at, breach)| *at >= position && breach.state != BreachState::Undone);
    let last = db.item_at(session, db.item_count(session)?.saturating_sub(1))?.map(|it| it.body);
    let (last_word, unfinished) = match (last, turns.last()) {
        (Some(Body::Notice(notice)), _)
            if notice.remedy.is_some() || notice.level != NoticeLevel::Info =>
        {
            (notice.text, true)
        }
        (_, Some(turn)) => (replies::last_of(db, session, turn.id)?, turn.stopped),
        _ => (String::new(), false),
    };
    Ok(Try {
        session: db.session(session)?,
        first_turn: turns.first().map(|turn| turn.id),
        kept,
        seconds,
        cost: db.report(session)?.usage.and_then(|usage| usage.cost),
        stops,
        breaches: found.len() as u32,
        unfinished,
        last_word: one_line(&last_word, MAX_TEXT_LENGTH),
    })
}

pub(crate) fn keep(drivers: &Drivers, kept: SessionId, remove_others: bool) -> Result<()> {
    let store = &drivers.cx.store;
    let tries = store.write_synced(|db| {
        db.keep_try(kept)
            .and_then(|()| db.set_flag(kept, Flag::Archived, false))
            .and_then(|()| db.tries(kept))
    })?;
    for StoredTry { session, .. } in tries.into_iter().filter(|it| it.session != kept) {
        manage::archive(drivers, session, true)?;
        if remove_others && store.read(|db| db.session(session))?.worktree.is_some() {
            manage::remove_worktree(drivers, session, true)?;
        }
    }
    Ok(())
}
