use model::{Reply, Result, ShellCommand};

use super::reply::done;
use crate::engine::Engine;

pub(super) fn handle(Engine { cx, shells, .. }: &Engine, command: ShellCommand) -> Result<Reply> {
    use ShellCommand::*;
    match command {
        OpenShell { session, columns, rows } => {
            done(shells.open(&cx.store.read(|db| db.session(session))?, columns, rows))
        }
        ResizeShell { session, columns, rows } => done(shells.resize(session, columns, rows)),
        ShellOutput { session, from } => shells.read(session, from).map(Reply::ShellOutput),
        ShellInput { session, text } => done(shells.write(session, &text.0)),
    }
}
