//! Recording what agents report, and which rules they fetch.

use std::time::Duration;

use super::{handle::Jfyi, summarizer};
use crate::areas::interactions::{Report, Scored};
use crate::areas::rules::{Rule, fetches};
use crate::base::{Caller, Result, unblock};

/// How long a reply waits for its rules to be counted. If another process holds the database for
/// longer, they are counted after the reply.
const COUNT_WAIT: Duration = Duration::from_millis(100);

impl Jfyi {
    pub(crate) async fn record_interaction(
        &self,
        caller: &Caller,
        report: Report,
    ) -> Result<Scored> {
        let running = caller.bound_session().and_then(|id| self.running_turns().get(&id).cloned());
        let (jfyi, caller) = (self.clone(), caller.clone());
        unblock(move || {
            let interaction = report.prepare(&caller, jfyi.database(), jfyi.embeddings())?;
            summarizer::write_and_wake(&jfyi, |db| match running {
                Some(key) => interaction.join_turn(db, &caller, &key),
                None => interaction.store(db, &caller, jfyi.settings().store_excerpts),
            })
        })
        .await
    }

    /// Records that an agent has fetched these rules. It gets them even if that cannot be stored.
    pub(crate) async fn record_fetch(
        &self,
        caller: &Caller,
        session: Option<&str>,
        rules: &[Rule],
    ) {
        if rules.is_empty() {
            return;
        }
        let ids: Vec<i64> = rules.iter().map(|rule| rule.id).collect();
        let (jfyi, caller, session) = (self.clone(), caller.clone(), session.map(str::to_owned));
        let stored = tokio::spawn(async move {
            if let Err(error) = jfyi.write(move |db| fetches::add(db, &caller, session, &ids)).await
            {
                tracing::warn!(%error, "could not count the rules that an agent fetched");
            }
        });
        if tokio::time::timeout(COUNT_WAIT, stored).await.is_err() {
            tracing::debug!("the database is busy, so the fetched rules are counted later");
        }
    }
}
