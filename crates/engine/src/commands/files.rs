use std::path::Path;

use model::{FileCommand, Reply, Result};

use super::reply::done;
use crate::{
    engine::Engine,
    files::{attachments, external_editor, folders, preview},
    reading,
};

pub(super) fn handle(engine: &Engine, command: FileCommand) -> Result<Reply> {
    use FileCommand::*;
    let cx = &engine.cx;
    let session = |id| cx.store.read(|db| db.session(id));
    match command {
        FindFiles { dir, query } => {
            Ok(Reply::FindFiles(engine.files.find(Path::new(&dir), &query)))
        }
        ListFolders { dir } => folders::list(&dir).map(Reply::ListFolders),
        Attach { name, data } => attachments::save(&cx.home, &name, &data).map(Reply::Attach),
        AttachedImage { attachment } => {
            Ok(Reply::AttachedImage(reading::data_url(&attachments::image(&cx.home, &attachment)?)))
        }
        Preview { session: id, path, outside } => {
            preview::preview(&session(id)?, &path, outside).map(Reply::Preview)
        }
        IsFile { session: id, path } => Ok(Reply::IsFile(preview::is_file(&session(id)?, &path))),
        OpenInEditor { session: id, path, line } => {
            done(external_editor::open(&cx.home, &preview::resolve(&session(id)?, &path)?, line))
        }
    }
}
