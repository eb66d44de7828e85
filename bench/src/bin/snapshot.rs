//! `snapshot STORE FOLDER` takes a snapshot of the folder.

use std::{env, path::Path};

use anyhow::{Result, bail};
use snapshots::{Snapshots, Taken};

fn main() -> Result<()> {
    let [_, store, folder] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("Usage: snapshot STORE FOLDER");
    };
    match Snapshots::new(store.into()).take(Path::new(folder), |_| {})? {
        Taken::Snapshot(_) => Ok(()),
        Taken::Skipped(why) => bail!(why),
    }
}
