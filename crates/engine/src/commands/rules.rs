use model::{Reply, Result, RuleCommand};

use super::reply::done;
use crate::{engine::Engine, rules, suggestions};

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
        SuggestRules => suggestions::find(cx, profile).map(Reply::SuggestRules),
        AcceptSuggestion { keys, source, text, everywhere, guards } => {
            rules::validate(&guards)?;
            profile.make_rule(source, &text, everywhere, guards)?;
            done(cx.store.write_synced(|db| db.settle_suggestion(&keys)))
        }
        DismissSuggestion { keys } => done(cx.store.write_synced(|db| db.settle_suggestion(&keys))),
    }
}
