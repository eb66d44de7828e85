//! Wipes the traces of deleted sessions from both databases.
//!
//! The last step rewrites them, and all writers wait for that. While a turn runs in any process, a
//! file notes that the step is owed, and a driver takes it as it ends.

use std::{fs, path::PathBuf};

use model::{Context, Result};

use crate::services::Services;

const PROFILE: &str = "Cannot update the profile";

pub(super) fn after_deletion(services: &Services) -> Result<()> {
    let _alone = services.home.lock("wiping")?;
    let owed = owed(services)?;
    fs::write(&owed, "").context(format_args!("Cannot write {}", owed.display()))?;
    let lightly = services.store.scrub_without_rewriting();
    if is_quiet(services)? {
        return rewrite(services);
    }
    lightly.and(services.jfyi.scrub_without_rewriting().context(PROFILE))
}

pub(super) fn finish_if_quiet(services: &Services) -> Result<()> {
    let owed = owed(services)?;
    if !owed.exists() || !is_quiet(services)? {
        return Ok(());
    }
    let _alone = services.home.lock("wiping")?;
    if owed.exists() { rewrite(services) } else { Ok(()) }
}

fn rewrite(services: &Services) -> Result<()> {
    services.store.scrub().and(services.jfyi.scrub().context(PROFILE))?;
    let owed = owed(services)?;
    fs::remove_file(&owed).context(format_args!("Cannot remove {}", owed.display()))
}

fn is_quiet(services: &Services) -> Result<bool> {
    Ok(services.store.read(|db| db.busy_sessions())?.is_empty())
}

fn owed(services: &Services) -> Result<PathBuf> {
    Ok(services.home.folder("locks")?.join("rewrite-owed"))
}
