//! One window for each data folder. A later `frond` hands its arguments to that window.
//!
//! The window holds a file lock, which the system frees however the process ends. A later `frond`
//! leaves a note in an owner-only folder, and the window removes the note to say that it has it.
//! Unlike a socket, this works on every platform and under a path of any length.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    process, thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use engine::Home;
use model::Launch;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// How long a later `frond` waits for the window. An older note has lost its sender.
const PATIENCE: Duration = Duration::from_secs(15);
const LOOK_EVERY: Duration = Duration::from_millis(10);
const NOTE: &str = "launch";

/// The right to be the data folder's window.
pub(crate) struct Instance {
    folder: PathBuf,
    _lock: File,
}

impl Instance {
    /// Nothing if another process has the window, and has taken `launch`.
    pub(crate) fn claim(home: &Home, launch: &Launch) -> Result<Option<Self>> {
        let folder = home.folder("window")?;
        let attempt = format!("Cannot look for an open window in {}", folder.display());
        let lock = File::create(folder.join("lock")).context(attempt.clone())?;
        let deadline = Instant::now() + PATIENCE;
        let mut note = None;
        // The window may be closing, and then this process takes its place.
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Some(Self { folder, _lock: lock })),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(cause)) => return Err(cause).context(attempt),
            }
            match &note {
                None => note = Some(Note::leave(&folder, launch).context(attempt.clone())?),
                Some(Note(path)) if !path.exists() => return Ok(None),
                Some(_) if Instant::now() > deadline => {
                    bail!("Frond's window is open but does not answer. Close it and try again.")
                }
                Some(_) => thread::sleep(LOOK_EVERY),
            }
        }
    }

    /// Passes on what each later `frond` asks for, until the result is dropped.
    pub(crate) fn listen(
        &self,
        open: impl Fn(Launch) + Clone + Send + 'static,
    ) -> Result<RecommendedWatcher> {
        let folder = self.folder.clone();
        let look = move || {
            if let Err(error) = take_notes(&folder, &open) {
                tracing::error!("cannot read what another `frond` asked for: {error:#}");
            }
        };
        let on_event = look.clone();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(move |_| on_event(), config)?;
        watcher.watch(&self.folder, RecursiveMode::NonRecursive)?;
        look();
        Ok(watcher)
    }
}

/// Withdrawn when it is dropped.
struct Note(PathBuf);

impl Note {
    fn leave(folder: &Path, Launch { dir, agent }: &Launch) -> Result<Self> {
        let unfinished = folder.join(process::id().to_string());
        let path = unfinished.with_extension(NOTE);
        fs::write(&unfinished, serde_json::to_vec(&(dir, agent))?)?;
        fs::rename(unfinished, &path)?;
        Ok(Self(path))
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        let _already_taken = fs::remove_file(&self.0);
    }
}

fn take_notes(folder: &Path, open: impl Fn(Launch)) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_none_or(|it| it != NOTE) {
            continue;
        }
        // A note that is gone by now was withdrawn, or taken by another look.
        let (Ok(metadata), Ok(bytes), Ok(())) =
            (path.metadata(), fs::read(&path), fs::remove_file(&path))
        else {
            continue;
        };
        if metadata.modified()?.elapsed().unwrap_or_default() < PATIENCE {
            let (dir, agent) = serde_json::from_slice(&bytes)?;
            open(Launch { dir, agent });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::SystemTime};

    use super::*;

    fn launch(dir: &str) -> Launch {
        Launch { dir: Some(dir.into()), agent: Some("Test".into()) }
    }

    #[test]
    fn a_later_start_reaches_the_window_of_its_own_data_folder_alone() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        // Far too long for the address of a socket.
        let home = |name: &str| Home::at(scratch.path().join(name.repeat(200)));
        let window = Instance::claim(&home("a"), &launch("first"))?.context("no window")?;
        let abandoned = Note::leave(&window.folder, &launch("abandoned"))?;
        File::options().write(true).open(&abandoned.0)?.set_modified(SystemTime::UNIX_EPOCH)?;
        let (sender, opened) = mpsc::channel();
        let _listening = window.listen(move |launch| drop(sender.send(launch)))?;

        assert!(Instance::claim(&home("b"), &launch("other"))?.is_some());
        assert!(Instance::claim(&home("a"), &launch("second"))?.is_none());
        assert_eq!(opened.recv_timeout(PATIENCE)?, launch("second"));
        Ok(())
    }

    #[test]
    fn a_start_takes_the_place_of_a_window_that_is_closing() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let home = Home::at(scratch.path().into());
        let closing = Instance::claim(&home, &launch("first"))?.context("no window")?;
        let note = closing.folder.join(format!("{}.{NOTE}", process::id()));
        let second = thread::spawn(move || Instance::claim(&home, &launch("second")));
        while !note.exists() && !second.is_finished() {
            thread::sleep(LOOK_EVERY);
        }
        drop(closing);

        assert!(matches!(second.join(), Ok(Ok(Some(_)))));
        assert!(!note.exists());
        Ok(())
    }
}
