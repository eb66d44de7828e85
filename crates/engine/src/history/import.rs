//! One import, from the listing of its files to its summary.

use std::{
    collections::HashSet,
    mem,
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
    sync::mpsc::{self, SyncSender},
    thread,
};

use model::{
    Context, Error, ErrorCode, ImportProgress, ImportSummary, Result, SessionCounts, SessionId,
};

use super::{
    projects::Projects,
    read::{self, Batch},
    report::Report,
    save::{self, Saved},
    source::{self, Listing, Source},
    titles,
};
use crate::{context::AppContext, profile::Profile};

/// One transaction takes the batches of about this much reading. Other writers wait for it, and
/// smaller ones cost more, as each adds a segment to the search index.
const GROUP_BYTES: usize = 16 << 20;
const GROUP_BATCHES: usize = 100;

pub(super) struct Imported {
    pub summary: ImportSummary,
    /// The sessions whose agents, if they run in Frond, have missed turns.
    pub overtaken: Vec<SessionId>,
}

/// The batches of one transaction, and how many sources are done after it.
type Group = (Vec<Batch>, u32);

/// `only` names the sources to read. `on_progress` is called before each transaction, and says whether to go on.
pub(super) fn run(
    cx: &AppContext,
    profile: &Profile,
    paths: &[PathBuf],
    only: Option<&[String]>,
    mut on_progress: impl FnMut(ImportProgress) -> ControlFlow<()>,
) -> Result<Imported> {
    let report = Report::default();
    let Listing { mut sources, title_files } = changed(cx, paths, &report)?;
    sources.retain(|source| only.is_none_or(|names| names.contains(&source.name)));
    let mut progress = ImportProgress { done: 0, total: sources.len() as u32 };
    let (mut overtaken, mut put_off) = (Vec::new(), HashSet::new());
    let cancelled = thread::scope(|scope| {
        let (sender, groups) = mpsc::sync_channel(0);
        let read = || read_all(cx, profile, &sources, &report, sender);
        let reader = thread::Builder::new().name("import".into()).spawn_scoped(scope, read);
        let reader = reader.context("Cannot start the import")?;
        while on_progress(progress).is_continue() {
            let Ok((batches, done)) = groups.recv() else {
                return reader
                    .join()
                    .map_err(|_| Error::new("The import's reader failed."))?
                    .map(|()| false);
            };
            overtaken.extend(save_all(cx, batches, &mut put_off, &report)?);
            progress.done = done;
        }
        Ok(progress.done < progress.total)
    })?;
    for path in title_files {
        titles::apply(&cx.store, &path).unwrap_or_else(|error| report.problem(&path, error));
    }
    let summary = ImportSummary { cancelled, ..report.finish() };
    if summary.prompts > 0 {
        cx.store.write(|db| db.touch_suggestions())?;
    }
    Ok(Imported { summary, overtaken })
}

/// Counts the sessions that [`run`] would add. What cannot be read is left for that to name.
pub(super) fn count(cx: &AppContext, paths: &[PathBuf]) -> Result<SessionCounts> {
    let sources = changed(cx, paths, &Report::default())?.sources;
    let new: HashSet<_> = sources.iter().filter_map(|it| read::peek(&cx.store, it).ok()?).collect();
    let mut counts = SessionCounts::new();
    for (agent, _) in new {
        *counts.entry(agent.into()).or_default() += 1;
    }
    Ok(counts)
}

fn changed(cx: &AppContext, paths: &[PathBuf], report: &Report) -> Result<Listing> {
    let (mut listing, stamps) =
        (source::list(paths, report), cx.store.read(|db| db.source_stamps())?);
    listing.sources.retain(|source| stamps.get(&source.name) != Some(&source.stamp));
    Ok(listing)
}

/// Ends early when nobody takes the groups any more.
fn read_all(
    cx: &AppContext,
    profile: &Profile,
    sources: &[Source],
    report: &Report,
    groups: SyncSender<Group>,
) -> Result<()> {
    let mut projects = Projects::new(cx, profile);
    let (mut batches, mut bytes) = (Vec::new(), 0);
    let send = |batches, done| groups.send((batches, done)).map_or(Break(()), Continue);
    for (done, source) in (0..).zip(sources) {
        let flow = read::batches(&cx.store, source, &mut projects, report, &mut |batch| {
            bytes += batch.bytes;
            batches.push(batch);
            if bytes < GROUP_BYTES && batches.len() < GROUP_BATCHES {
                return Continue(());
            }
            bytes = 0;
            send(mem::take(&mut batches), done)
        });
        match flow {
            Ok(Continue(())) => {}
            Ok(Break(())) => return Ok(()),
            Err(error) if error.code == Some(ErrorCode::Storage) => return Err(error),
            Err(error) => report.problem(&source.path, error),
        }
    }
    if !batches.is_empty() {
        let _cancelled_or_not = send(batches, sources.len() as u32);
    }
    Ok(())
}

/// Once a batch is `put_off`, so are the later ones of its source, or they would leave a gap.
fn save_all(
    cx: &AppContext,
    batches: Vec<Batch>,
    put_off: &mut HashSet<String>,
    report: &Report,
) -> Result<Vec<SessionId>> {
    cx.store.write(|db| {
        let (mut unindexed, mut overtaken) = (Vec::new(), Vec::new());
        for batch in batches {
            let source = batch.source.clone();
            if put_off.contains(&source) {
                continue;
            }
            match save::batch(db, batch, &mut unindexed, report)? {
                Saved::Done => {}
                Saved::Overtaken(session) => overtaken.push(session),
                Saved::Later => _ = put_off.insert(source),
            }
        }
        db.index(&unindexed).map(|()| overtaken)
    })
}
