use model::{Reply, Result, WindowCommand};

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
        WindowCommand::SetPreference { key, value } if key.starts_with("draft:") => {
            done(store.write(|db| db.set_preference(&key, &value)))
        }
        WindowCommand::SetPreference { key, value } => {
            done(store.write_synced(|db| db.set_preference(&key, &value)))
        }
    }
}
