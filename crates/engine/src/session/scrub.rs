//! Removes the traces of deleted sessions from both databases.
//!
//! The last step is a `VACUUM`, which makes all writers wait. So while any process runs a turn, a
//! marker file notes that this step is still due, and a driver takes it as it ends.

use std::{fs, path::PathBuf};

use model::{Context, Result};

use crate::{context::AppContext, profile::Profile};

const LOCK: &str = "scrub";

pub(super) fn after_deletion(cx: &AppContext, profile: &Profile) -> Result<()> {
    let _alone = cx.home.lock(LOCK)?;
    let marker = marker(cx)?;
    fs::write(&marker, "").context(format_args!("Cannot write {}", marker.display()))?;
    let scrubbed = cx.store.scrub_without_rewriting();
    if all_are_idle(cx)? {
        return vacuum(cx, profile);
    }
    scrubbed.and(profile.scrub_without_rewriting())
}

pub(super) fn finish_if_idle(cx: &AppContext, profile: &Profile) -> Result<()> {
    let marker = marker(cx)?;
    if !marker.exists() || !all_are_idle(cx)? {
        return Ok(());
    }
    let _alone = cx.home.lock(LOCK)?;
    if marker.exists() { vacuum(cx, profile) } else { Ok(()) }
}

fn vacuum(cx: &AppContext, profile: &Profile) -> Result<()> {
    cx.store.scrub().and(profile.scrub())?;
    let marker = marker(cx)?;
    fs::remove_file(&marker).context(format_args!("Cannot remove {}", marker.display()))
}

fn all_are_idle(cx: &AppContext) -> Result<bool> {
    Ok(cx.store.read(|db| db.busy_sessions())?.is_empty())
}

fn marker(cx: &AppContext) -> Result<PathBuf> {
    Ok(cx.home.folder("locks")?.join("vacuum-due"))
}
