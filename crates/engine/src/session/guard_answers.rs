//! The user's answers to what guards did, on their way to a session's driver.

use guards::{Check, Effect, Guard};
use model::{Body, Error, ItemId, Result, SessionId, ToolCall, TurnId};

use super::{enforcement::place_of, handle::Request, registry::Drivers};
use crate::acts;

pub(crate) fn allow_once(drivers: &Drivers, item: ItemId) -> Result<()> {
    let (session, call) = call(drivers, item)?;
    if !call.was_stopped() {
        return Err(Error::new("No guard stopped that call."));
    }
    let call_id = call.call_id;
    drivers.get_or_start(session)?.ask(|done| Request::AllowOnce { item, call_id, done })?
}

/// The guards that would allow a request. There are none if a stricter guard asks about it.
pub(crate) fn draft_allowance(drivers: &Drivers, item: ItemId) -> Result<Vec<Guard>> {
    let (session, call) = call(drivers, item)?;
    let dir = drivers.cx.store.read(|db| db.session(session))?.dir;
    Ok(guards::draft_allowance(&acts::allowable(&call), &place_of(dir.as_ref())))
}

/// Makes a rule for the session's project, and has every session look at its requests again.
pub(crate) fn always_allow(drivers: &Drivers, item: ItemId, guards: Vec<Guard>) -> Result<()> {
    let (session, _) = call(drivers, item)?;
    if guards.is_empty() || guards.iter().any(|guard| guard.effect != Effect::Allow) {
        return Err(Error::new("Give at least one guard, and only guards that allow."));
    }
    let describe = |guard: &Guard| match guard.check {
        Check::Path { .. } => format!("changes to `{}`", guard.name()),
        _ => format!("`{}`", guard.name()),
    };
    let allowed = guards.iter().map(describe).collect::<Vec<_>>().join(", ");
    let project = drivers.cx.store.read(|db| db.session(session))?.project;
    let text = format!("Always allow {allowed}");
    drivers.launcher.profile.add_allowance(&text, Some(&project.key), guards)?;
    for driver in drivers.all() {
        let _already_closed = driver.send(Request::AllowWaiting);
    }
    Ok(())
}

pub(crate) fn send_back(drivers: &Drivers, turn: TurnId, breach: Option<u32>) -> Result<()> {
    let (session, known) =
        drivers.cx.store.read(|db| Ok((db.turn(turn)?.session, db.breaches(turn)?.len())))?;
    if breach.unwrap_or(0) as usize >= known {
        return Err(Error::new("That turn has no such breach."));
    }
    drivers.get_or_start(session)?.ask(|done| Request::SendBack { turn, breach, done })?
}

fn call(drivers: &Drivers, item: ItemId) -> Result<(SessionId, ToolCall)> {
    let (session, item) = drivers.cx.store.read(|db| db.item(item))?;
    match item.body {
        Body::Tool(call) => Ok((session, call)),
        _ => Err(Error::new("That item is not a tool call.")),
    }
}
