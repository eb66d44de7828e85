//! The mode, model and other options that a session's agent is given.

use model::{AgentOption, Error, OptionCategory, OptionValue, Result, Session};
use store::Store;

use crate::session::{link::Link, recorder::Recorder};

/// Gives an agent that has just started the options that its session had. A new session takes those
/// last chosen in its project.
pub(super) fn restore(
    store: &Store,
    session: &Session,
    link: &mut Link,
    offered: &[AgentOption],
    including_mode: bool,
) -> Result<()> {
    let mut saved = store.read(|db| {
        let own = db.report(session.id)?.options;
        if own.is_empty() {
            db.remembered_options(session)
        } else {
            Ok(own.into_iter().map(|it| (it.id, it.value)).collect())
        }
    })?;
    for option in offered.iter().filter(|it| including_mode || it.category != OptionCategory::Mode)
    {
        if let Some((id, value)) = saved.extract_if(.., |(id, _)| *id == option.id).last() {
            link.set_option(id, value);
        }
    }
    Ok(())
}

/// Applies the user's choice, and remembers it for the project. An agent that is not running gets
/// it when it starts.
pub(super) fn set(
    session: &Session,
    link: &mut Link,
    recorder: &mut Recorder,
    id: String,
    value: OptionValue,
) {
    let (session, choice) = (session.clone(), (id.clone(), value.clone()));
    recorder.change(move |db| db.remember_option(&session, &choice.0, &choice.1));
    recorder.sync_next_save();
    if link.agent().is_some() {
        return link.set_option(id, value);
    }
    recorder.update_report(move |report| {
        if let Some(option) = report.options.iter_mut().find(|option| option.id == id) {
            option.value = value.clone();
        }
    });
}

/// The id of the mode that `frond run --mode` names by id or by name.
pub(super) fn find_mode(link: &Link, agent: &str, wanted: &str) -> Result<String> {
    let option = (link.mode_option())
        .ok_or_else(|| Error::new(format!("{agent} has no modes. Leave out --mode.")))?;
    let modes = || option.choices.iter();
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted.trim());
    let by_id = modes().find(|mode| is_wanted(&mode.id));
    let mode = by_id.or_else(|| modes().find(|mode| is_wanted(&mode.name))).ok_or_else(|| {
        let ids = modes().map(|mode| mode.id.as_str()).collect::<Vec<_>>().join(", ");
        Error::new(format!("{agent} has no mode \"{wanted}\". Its modes are {ids}."))
    })?;
    Ok(mode.id.clone())
}

/// A turn must not run in a mode that may allow more than the one that was asked for.
pub(super) fn check_mode(link: &Link, agent: &str, wanted: &str) -> Result<()> {
    let mode = OptionValue::Choice(find_mode(link, agent, wanted)?);
    if link.is_ready() && link.mode_option().is_some_and(|option| option.value != mode) {
        let message = format!("{agent} did not take that mode, so the message was not sent.");
        return Err(Error::new(message));
    }
    Ok(())
}
