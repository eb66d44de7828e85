use model::{Error, ErrorCode, Reply, Result, Topic, WindowCommand};

use super::reply::done;
use crate::{engine::Engine, feed::View};

pub(super) fn handle(
    engine: &Engine,
    view: Result<&View>,
    command: WindowCommand,
) -> Result<Reply> {
    let store = &engine.cx.store;
    match command {
        WindowCommand::Jfyi { method, path, body } => {
            Ok(Reply::Jfyi(engine.profile.request(&method, &path, body)))
        }
        WindowCommand::SetFocused { focused } => done(view.map(|view| view.set_focused(focused))),
        WindowCommand::Preferences => store.read(|db| db.preferences()).map(Reply::Preferences),
        // A draft changes with every key that is pressed, so it is not synced to the disk.
        WindowCommand::SetDraft { key, text, base } => {
            store.write(|db| {
                let stored = db.preference(&key)?.unwrap_or_default();
                if stored.as_str().is_some_and(|stored| stored != base && stored != text) {
                    return Err(Error::coded(
                        ErrorCode::Conflict,
                        "The draft was changed elsewhere.",
                    ));
                }
                db.set_preference(&key, &Some(text).filter(|it| !it.is_empty()).into())
            })?;
            engine.cx.signals.changed_for_others(Topic::Drafts, view.ok().map(View::inbox));
            Ok(Reply::Done)
        }
        WindowCommand::SetPreference { key, value } => {
            done(store.write_synced(|db| db.set_preference(&key, &value)))
        }
    }
}
