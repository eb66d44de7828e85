//! A fork is a new session that begins with a copy of another's transcript, up to some message.

use jiff::Timestamp;
use model::{
    Activity, Body, CardState, Delivery, Error, Extent, ItemId, Notice, NoticeLevel, Prompt,
    Result, Session, SessionId, TurnId, UndoAnswer,
};
use store::{Db, Flag, Origin, Place};

use super::{
    create::{self, Location},
    registry::Drivers,
};
use crate::{
    briefing,
    changes::undo_since::{self, Since},
    prompts::user_prompt,
};

const REWOUND: &str = "Rewound to here. What came after is kept in the earlier session.";

/// A message that began a turn.
pub(super) struct SentMessage {
    pub session: Session,
    pub turn: TurnId,
    pub position: u32,
    /// Ready to be sent again.
    pub prompt: Prompt,
}

impl SentMessage {
    pub(super) fn read(db: &Db, id: ItemId) -> Result<Self> {
        let (session, item) = db.item(id)?;
        let (Body::User(prompt @ Prompt { steering: false, .. }), Some(turn)) =
            (item.body, item.turn)
        else {
            return Err(Error::new("Only a message that began a turn can be gone back to."));
        };
        let prompt = Prompt { delivery: Delivery::Waiting, cards: Vec::new(), ..prompt };
        Ok(Self { session: db.session(session)?, turn, position: item.position, prompt })
    }

    pub(super) fn since(&self) -> Since {
        Since { session: self.session.id, first: Some(self.turn) }
    }
}

pub(crate) struct Rewind {
    pub item: ItemId,
    pub text: Option<String>,
    pub undo: bool,
    pub answer: Option<UndoAnswer>,
}

/// Gives the old session and the new one.
pub(crate) fn rewind(
    drivers: &Drivers,
    Rewind { item, text, undo, answer }: Rewind,
) -> Result<(SessionId, SessionId)> {
    let cx = &drivers.cx;
    let message = cx.store.read(|db| SentMessage::read(db, item))?;
    let old = &message.session;
    let prompt = text.map_or(Ok(message.prompt.clone()), |it| {
        user_prompt(it, message.prompt.attachments.clone())
    })?;
    // A running turn must have stored its changes. An idle agent is left alone until the user has answered.
    if old.activity != Activity::Idle {
        drivers.close(&[old.id]);
    }
    if undo {
        undo_since::undo(cx, message.since(), answer)?;
    }
    let _lock = drivers.close_and_lock(old.id)?;
    let id = create::draft(cx, Location::SameAs(old), &old.agent)?;
    drivers.change_queue(id, |db| {
        // Of several rewinds to one message, each leads to the one before it.
        let before =
            message.position.checked_sub(1).map(|at| db.item_at(old.id, at)).transpose()?.flatten();
        let was_rewound =
            matches!(before.map(|it| it.body), Some(Body::Notice(it)) if it.text == REWOUND);
        copy(db, old, &db.session(id)?, message.position - u32::from(was_rewound))?;
        keep_changes(db, &message, id)?;
        // Claude would otherwise rename its fork after the latest message.
        db.rename_session(id, &old.title)?;
        db.set_flag(id, Flag::Pinned, old.pinned)?;
        db.reviewed(old.id)?.map_or(Ok(()), |it| db.set_reviewed(id, it))?;
        db.move_try(old.id, id)?;
        link(db, id, old.id, REWOUND)?;
        link(db, old.id, id, "This conversation was rewound, and went on in a new session.")?;
        [(Flag::Archived, true), (Flag::Pinned, false), (Flag::Unseen, false)]
            .into_iter()
            .try_for_each(|(flag, on)| db.set_flag(old.id, flag, on))?;
        db.enqueue(id, &prompt, Place::Last)?;
        db.queue(old.id)?.into_iter().try_for_each(|queued| {
            db.dequeue(queued.id).and_then(|()| db.enqueue(id, &queued.prompt, Place::Last))
        })
    })?;
    Ok((old.id, id))
}

/// The changes that were not undone stay the session's own, to review, undo and commit.
fn keep_changes(db: &Db, message: &SentMessage, to: SessionId) -> Result<()> {
    for turn in db.turns(message.session.id, message.position..u32::MAX, 0)? {
        if db.changed_files(turn.id)?.iter().any(|it| it.is_of_turn() && it.undone != Extent::All) {
            let turn = Some(db.copy_turn(&turn, to, db.item_count(to)?, None)?);
            let notice = Notice::new(
                NoticeLevel::Info,
                "The files keep these changes of a turn that was rewound.",
            );
            db.put_item(
                Origin { session: to, turn, at: Timestamp::now() },
                ItemId::generate(),
                &Body::Notice(notice),
            )?;
        }
    }
    Ok(())
}

/// Gives a draft the first `count` items of `old`, and tells its agent where to go on from.
pub(super) fn copy(db: &Db, old: &Session, new: &Session, count: u32) -> Result<()> {
    let root = new.worktree.as_deref().filter(|_| new.worktree != old.worktree);
    db.copy_transcript(old.id, new.id, count, root, |body| {
        // A decision must not be taken twice.
        if let Body::Card(card) = body
            && card.state.is_open()
        {
            (card.state, card.reason) =
                (CardState::Cancelled, Some("It waits in the earlier session.".into()));
        }
    })?;
    db.share_subject(new.id, old)?;
    let is_same_agent = new.agent == old.agent;
    if is_same_agent {
        let options = db.report(old.id)?.options;
        db.update_report(new.id, |report| report.options = options)?;
    }
    // An agent's memory is full of its folder's paths, so it is not taken to another.
    let last = db.turns(old.id, 0..count, 0)?.into_iter().rfind(|turn| turn.sent);
    let point =
        last.filter(|_| is_same_agent && new.dir == old.dir).map(|turn| db.fork_point(turn.id));
    briefing::begin_fork(db, new.id, point.transpose()?.flatten())
}

/// Adds a notice that leads to another session.
pub(super) fn link(db: &Db, session: SessionId, to: SessionId, text: &str) -> Result<()> {
    let notice = Notice { continued_in: Some(to), ..Notice::new(NoticeLevel::Info, text) };
    db.put_item(
        Origin { session, turn: None, at: Timestamp::now() },
        ItemId::generate(),
        &Body::Notice(notice),
    )
}
