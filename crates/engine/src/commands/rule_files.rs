use model::{Reply, Result, RuleFileCommand};

use super::reply::done;
use crate::{engine::Engine, rule_files};

pub(super) fn handle(engine: &Engine, command: RuleFileCommand) -> Result<Reply> {
    use RuleFileCommand::*;
    let Engine { cx, profile, .. } = engine;
    let find = |id| cx.store.read(|db| db.project(id));
    match command {
        PreviewImport { project, file } => {
            rule_files::candidates(profile, &find(project)?, file).map(Reply::PreviewImport)
        }
        ImportRules { project, texts, everywhere } => {
            done(rule_files::import(profile, &find(project)?, &texts, everywhere))
        }
        PreviewExport { project, file, global } => Ok(Reply::PreviewExport(
            rule_files::draft_export(profile, &find(project)?, file, global)?.preview,
        )),
        ExportRules { project, file, global, version } => {
            done(rule_files::draft_export(profile, &find(project)?, file, global)?.write(&version))
        }
    }
}
