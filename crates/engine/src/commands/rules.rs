use model::{Reply, Result, RuleCommand};

use crate::{engine::Engine, rules};

pub(super) fn handle(engine: &Engine, command: RuleCommand) -> Result<Reply> {
    use RuleCommand::*;
    let Engine { cx, profile, .. } = engine;
    match command {
        RuleRecords => {
            // The worker may have yet to count a stop in a terminal.
            profile.flush();
            rules::records(cx, &profile.all_rules()?).map(Reply::RuleRecords)
        }
        PastMatches { guards, project } => {
            rules::past_matches(cx, guards, project.as_deref()).map(Reply::PastMatches)
        }
    }
}
