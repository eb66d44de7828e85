use model::{Reply, Result, RuleFileCommand};

use super::done;
use crate::Engine;

impl Engine {
    pub(super) fn on_rule_files(&self, command: RuleFileCommand) -> Result<Reply> {
        use RuleFileCommand::*;
        let find = |id| self.services.store.read(|db| db.project(id));
        match command {
            PreviewImport { project, file } => {
                self.rule_candidates(&find(project)?, file).map(Reply::PreviewImport)
            }
            ImportRules { project, texts, everywhere } => {
                done(self.import_rules(&find(project)?, &texts, everywhere))
            }
            PreviewExport { project, file, global } => {
                Ok(Reply::PreviewExport(self.draft_export(&find(project)?, file, global)?.preview))
            }
            ExportRules { project, file, global, version } => {
                done(self.draft_export(&find(project)?, file, global)?.write(&version))
            }
        }
    }
}
