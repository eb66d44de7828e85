//! The background task that turns interactions into episodes, and purges what has expired.
//!
//! Every serving process runs one. They share the work through claims in the database, and hold no
//! transaction while a model writes.

mod draft;
mod queue;

use std::time::Duration;

use tokio_util::sync::{CancellationToken, DropGuard};

use self::draft::Draft;
use crate::{
    Jfyi, anthropic,
    error::Result,
    memory::{episodes::Episode, short_term},
};

const INSTRUCTIONS: &str = include_str!("instructions.md");
/// How long a claim outlasts the model's time-out, before its process is taken for dead.
const GRACE: Duration = Duration::from_secs(60);

/// Runs on the current runtime until the guard is dropped.
pub(crate) fn start(jfyi: &Jfyi) -> DropGuard {
    let stop = CancellationToken::new();
    tokio::spawn(stop.clone().run_until_cancelled_owned(run(jfyi.clone())));
    stop.drop_guard()
}

async fn run(jfyi: Jfyi) {
    let mut upkeep = tokio::time::interval(jfyi.settings().upkeep_interval);
    upkeep.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            () = jfyi.recorded().notified() => {}
            _ = upkeep.tick() => if let Err(error) = jfyi.write(short_term::purge).await {
                tracing::warn!(%error, "could not purge short-term memory");
            }
        }
        if jfyi.settings().summarize
            && let Err(error) = catch_up(&jfyi).await
        {
            tracing::warn!(%error, "could not summarize, and will try again");
        }
    }
}

/// Summarizes until nothing is due that another process has not claimed.
pub(crate) async fn catch_up(jfyi: &Jfyi) -> Result<()> {
    let client = jfyi.settings().anthropic.as_ref();
    let lease = GRACE + client.map_or(Duration::ZERO, anthropic::Client::timeout);
    // A read first, so that finding nothing to do never waits for the write lock.
    while jfyi.read(queue::next_due).await?.is_some() {
        let Some((claim, draft)) = jfyi.write(move |db| queue::claim(db, lease)).await? else {
            break;
        };
        let episode = finish(jfyi, draft).await;
        jfyi.write(move |db| claim.fulfil(db, &episode)).await?;
    }
    Ok(())
}

/// The model's summary if there is one to be had, else the extractive one.
async fn finish(jfyi: &Jfyi, Draft { mut episode, material }: Draft) -> Episode {
    if let (Some(client), Some(material)) = (&jfyi.settings().anthropic, material) {
        match client.write(jfyi, INSTRUCTIONS, &material).await {
            Ok(summary) => {
                (episode.summary, episode.model) = (summary, Some(client.model().into()))
            }
            Err(failure) => episode.fallback_reason = Some(failure.to_string()),
        }
    }
    episode
}
