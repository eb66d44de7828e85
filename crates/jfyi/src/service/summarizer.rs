//! The background task that turns interactions into episodes, and purges what has expired.
//!
//! Every serving process runs one. They share the work through claims in the database, and hold no
//! transaction while a model writes.

use std::time::Duration;

use rusqlite::Connection;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::handle::Jfyi;
use crate::areas::memory::{episodes::Episode, short_term};
use crate::areas::summaries::draft::Draft;
use crate::areas::summaries::queue::{self, Claim};
use crate::{anthropic, base::Result};

const INSTRUCTIONS: &str = include_str!("summarizer.md");
/// How long a claim outlasts the model's time-out, before its process is taken for dead.
const GRACE: Duration = Duration::from_secs(60);

/// Runs on the current runtime until the guard is dropped.
pub(crate) fn start(jfyi: &Jfyi) -> DropGuard {
    let stop = CancellationToken::new();
    tokio::spawn(stop.clone().run_until_cancelled_owned(run(jfyi.clone())));
    stop.drop_guard()
}

/// Runs `work` in one transaction, and wakes the summarizer if a summary is then due. Blocks.
pub(crate) fn write_and_wake<T>(
    jfyi: &Jfyi,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let (value, due) = jfyi.database().write(|db| Ok((work(db)?, queue::next_due(db)?)))?;
    if due.is_some() {
        jfyi.summarizer_wakeup().notify_one();
    }
    Ok(value)
}

async fn run(jfyi: Jfyi) {
    let mut upkeep = tokio::time::interval(jfyi.settings().upkeep_interval);
    upkeep.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let is_woken = tokio::select! {
            () = jfyi.summarizer_wakeup().notified() => true,
            _ = upkeep.tick() => false,
        };
        if !is_woken && let Err(error) = jfyi.write(short_term::purge).await {
            tracing::warn!(%error, "could not purge short-term memory");
        }
        if !jfyi.settings().summarize {
            continue;
        }
        let done =
            if is_woken { summarize_while(&jfyi, true).await } else { catch_up(&jfyi).await };
        if let Err(error) = done {
            tracing::warn!(%error, "could not summarize, and will try again");
        }
    }
}

/// Summarizes until nothing is due that another process has not claimed.
pub(crate) async fn catch_up(jfyi: &Jfyi) -> Result<()> {
    // Read first, so that a pass with nothing to do never waits for the write lock.
    let is_due = jfyi.read(queue::next_due).await?.is_some();
    summarize_while(jfyi, is_due).await
}

async fn summarize_while(jfyi: &Jfyi, mut is_due: bool) -> Result<()> {
    while is_due {
        is_due = match &jfyi.settings().anthropic {
            Some(client) => summarize_with(client, jfyi).await?,
            None => jfyi.write(summarize_by_quoting).await?,
        };
    }
    Ok(())
}

/// With no model to wait for, one transaction claims and stores the summary. Returns whether more
/// is due.
fn summarize_by_quoting(db: &Connection) -> Result<bool> {
    let Some((claim, draft)) = queue::claim(db, GRACE)? else { return Ok(false) };
    store(db, claim, &draft.episode)
}

/// Stores the model's summary if there is one to be had, else the extractive one. Says whether more
/// is due.
async fn summarize_with(client: &anthropic::Client, jfyi: &Jfyi) -> Result<bool> {
    let lease = GRACE + client.timeout;
    let Some((claim, draft)) = jfyi.write(move |db| queue::claim(db, lease)).await? else {
        return Ok(false);
    };
    let Draft { mut episode, material } = draft;
    if let Some(material) = material {
        match client.generate(jfyi.database(), INSTRUCTIONS, &material).await {
            Ok(summary) => (episode.summary, episode.model) = (summary, Some(client.model.clone())),
            Err(failure) => episode.fallback_reason = Some(failure.to_string()),
        }
    }
    jfyi.write(move |db| store(db, claim, &episode)).await
}

fn store(db: &Connection, claim: Claim, episode: &Episode) -> Result<bool> {
    claim.complete(db, episode)?;
    Ok(queue::next_due(db)?.is_some())
}
