use model::{HistoryCommand, Reply, Result};

use super::reply::done;
use crate::{engine::Engine, history};

pub(super) fn handle(
    Engine { cx, importer, .. }: &Engine,
    command: HistoryCommand,
) -> Result<Reply> {
    match command {
        HistoryCommand::FindHistory => importer.find().map(Reply::FindHistory),
        HistoryCommand::ImportHistory => importer.import(&[], drop).map(Reply::ImportHistory),
        HistoryCommand::CancelImport => {
            importer.cancel();
            Ok(Reply::Done)
        }
        HistoryCommand::ImportState => importer.state().map(Reply::ImportState),
        HistoryCommand::FollowHistory { on } => done(importer.set_following(on)),
        HistoryCommand::TerminalSession { session } => {
            history::terminal_session(cx, session).map(Reply::TerminalSession)
        }
    }
}
