//! Notices when the user corrects an agent.
//!
//! A correction is stored in the same transaction as the user's action, and marks its turn. The
//! profile's worker then copies marked turns to JFYI, and decides whether to offer a rule.

use jiff::{SignedDuration, Timestamp};
use model::{
    Body, Cause, Correction, CorrectionId, Item, ItemId, Prompt, Result, SessionId, ToolCall,
    TurnId,
};
use store::{Db, StoredCorrection};

use crate::{
    acts::{self, Signature},
    prompts::is_slash_command,
    quote::one_line,
};

/// How many of a project's latest corrections a new one is compared with.
pub(crate) const REMEMBERED: u32 = 200;
const MAX_SUBJECT_LENGTH: usize = 120;
/// A message of only these words asks the agent to continue, and is no correction.
const GO_ON: &str = "again ahead and carry continue go going just keep now ok okay on please proceed resume retry sorry thanks try yes";

pub(crate) fn is_observing(db: &Db) -> Result<bool> {
    Ok(db.preference("observing")? != Some(false.into()))
}

/// The user has rejected the permission request of a tool call.
pub(crate) fn on_denial(db: &Db, item: &Item, reason: Option<&str>) -> Result<()> {
    let Body::Tool(call) = &item.body else { return Ok(()) };
    add(db, item, Cause::Denial, describe_denial(call), reason, 0)
}

pub(crate) fn describe_denial(call: &ToolCall) -> String {
    format!(
        "Denied “{}”",
        one_line(call.command.as_deref().unwrap_or(&call.title), MAX_SUBJECT_LENGTH)
    )
}

/// Whether the user has denied the same command, or a change to the same files, in this project.
pub(crate) fn was_denied_before(db: &Db, session: SessionId, call: &ToolCall) -> Result<bool> {
    let session = db.session(session)?;
    // A call that neither runs nor writes anything is known by its title and arguments.
    let identity = |call: &ToolCall| match acts::of(call).as_slice() {
        [] => Err((call.title.clone(), call.input.clone())),
        acts => Ok(Signature::of(acts, session.dir.as_ref())),
    };
    let own = identity(call);
    for earlier in db.latest_corrections(&session.project.key, REMEMBERED)? {
        if denied_call(db, &earlier)?.is_some_and(|call| identity(&call) == own) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn denied_call(db: &Db, stored: &StoredCorrection) -> Result<Option<ToolCall>> {
    if stored.correction.cause != Cause::Denial {
        return Ok(None);
    }
    Ok(match db.item_at(stored.session, stored.position)? {
        Some(Item { body: Body::Tool(call), .. }) => Some(call),
        _ => None,
    })
}

pub(crate) fn on_plan_changes(db: &Db, card: &Item, comments: &[String]) -> Result<()> {
    add(
        db,
        card,
        Cause::PlanChanges,
        "Requested changes to the plan".into(),
        Some(&comments.join("; ")),
        comments.len() as u32,
    )
}

pub(crate) fn on_plan_changes_withdrawn(db: &Db, card: &Item) -> Result<()> {
    let Some(turn) = card.turn else { return Ok(()) };
    db.corrections(turn)?
        .iter()
        .filter(|it| (it.position, it.correction.cause) == (card.position, Cause::PlanChanges))
        .try_for_each(|it| db.remove_correction(it))
}

pub(crate) fn on_remark(db: &Db, turn: TurnId, words: &str) -> Result<()> {
    let last = db.last_item(db.turn(turn)?.session, turn)?;
    add(db, &last, Cause::Remark, "Corrected the reply".into(), Some(words), 0)
}

/// All that is undone of a turn counts as one correction, which is removed when all is redone.
pub(crate) fn on_undo(db: &Db, turn: TurnId, files: &str, edits: u32) -> Result<()> {
    let summary = format!("Undid changes to {files}");
    match db.corrections(turn)?.into_iter().find(|it| it.correction.cause == Cause::Undo) {
        Some(earlier) if edits == 0 => db.remove_correction(&earlier),
        Some(earlier) => put(
            db,
            &StoredCorrection {
                correction: Correction { deed: summary, ..earlier.correction },
                edits,
                ..earlier
            },
        ),
        None if edits == 0 => Ok(()),
        None => {
            add(db, &db.last_item(db.turn(turn)?.session, turn)?, Cause::Undo, summary, None, edits)
        }
    }
}

/// The first thing that the user says after a Stop, an undo, or a denial of the turn's last
/// call is taken as the reason for it.
pub(crate) fn on_message(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    let words = prompt.text.trim();
    if prompt.label.is_some() || is_slash_command(words) {
        return Ok(());
    }
    // The conversation has moved on, so the offer to make a rule ends. Its words stay in the inbox.
    db.set_offer(session, None)?;
    if can_be_reason(words) { take_as_reason(db, session, words) } else { Ok(()) }
}

pub(crate) fn can_be_reason(words: &str) -> bool {
    let lowercase = words.to_lowercase();
    let mut each = lowercase.split(|letter: char| !letter.is_alphanumeric());
    !is_slash_command(words)
        && !each.all(|word| word.is_empty() || GO_ON.split(' ').any(|it| it == word))
}

/// A message has entered the transcript. It may state a rule although it corrects nothing.
pub(crate) fn on_turn(db: &Db, session: SessionId, message: ItemId, prompt: &Prompt) -> Result<()> {
    if prompt.label.is_some() || !is_observing(db)? {
        return Ok(());
    }
    db.set_offer(session, Some(message.into()))
}

/// Comments on undone code are the reason for the undo. Those on other code are a correction of
/// their own.
pub(crate) fn on_line_comments(
    db: &Db,
    session: SessionId,
    on_undone: &[String],
    on_kept: &[String],
) -> Result<()> {
    let Some(turn) = db.latest_turn(session)? else { return Ok(()) };
    if !db.corrections(turn.id)?.iter().any(|it| it.correction.cause == Cause::Undo) {
        return take_as_reason(db, session, &[on_undone, on_kept].concat().join("; "));
    }
    if !on_undone.is_empty() {
        take_as_reason(db, session, &on_undone.join("; "))?;
    }
    if on_kept.is_empty() {
        return Ok(());
    }
    let last = db.last_item(session, turn.id)?;
    add(db, &last, Cause::Remark, "Commented on the changes".into(), Some(&on_kept.join("; ")), 0)
}

/// Takes the user's words as the reason for what they last did about the latest turn, if anything.
fn take_as_reason(db: &Db, session: SessionId, words: &str) -> Result<()> {
    let Some(turn) = db.latest_turn(session)?.filter(|turn| turn.sent) else { return Ok(()) };
    let mut corrections = db.corrections(turn.id)?;
    if corrections.iter().any(|it| it.correction.words.is_some()) || !is_observing(db)? {
        return Ok(());
    }
    if let Some(mut latest) = corrections.pop()
        && (latest.correction.cause == Cause::Undo
            || db.calls(session, turn.id)?.last().is_some_and(|it| it.position == latest.position))
    {
        latest.correction.words = Some(words.into());
        return put(db, &latest);
    }
    if !turn.stopped {
        return Ok(());
    }
    let last = db.last_item(session, turn.id)?;
    add(db, &last, Cause::Redirection, "Stopped and redirected".into(), Some(words), 0)
}

/// `item` is what the user reacted to.
fn add(
    db: &Db,
    item: &Item,
    cause: Cause,
    summary: String,
    words: Option<&str>,
    edits: u32,
) -> Result<()> {
    let Some(turn) = item.turn else { return Ok(()) };
    let (turn, words) = (db.turn(turn)?, words.map(|words| words.trim().to_owned()));
    let is_repeated = db.corrections(turn.id)?.iter().any(|it| {
        (it.position, it.correction.cause, &it.correction.words) == (item.position, cause, &words)
    });
    if is_repeated || !is_observing(db)? {
        return Ok(());
    }
    let at = Timestamp::now();
    let latency = at.duration_since(turn.ended_at.unwrap_or(item.at)).max(SignedDuration::ZERO);
    let correction = Correction { id: CorrectionId::generate(), cause, deed: summary, words };
    let (session, position) = (turn.session, item.position);
    put(db, &StoredCorrection { correction, session, turn: turn.id, position, edits, latency, at })
}

fn put(db: &Db, stored: &StoredCorrection) -> Result<()> {
    db.set_offer(stored.session, Some(stored.correction.id))?;
    db.put_correction(stored)
}
