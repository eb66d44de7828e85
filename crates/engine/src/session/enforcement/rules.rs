//! A session's access to the guards, and to the count of what they did.

use std::{cell::OnceCell, mem, path::Path, sync::Arc};

use guards::Place;
use model::{Notice, NoticeLevel, RuleGuard, Session};
use store::{GuardEvent, GuardOutcome};

use crate::{
    acts,
    profile::Guards,
    session::{launch::Launcher, recorder::Recorder},
    workspace,
};

pub(super) struct Rules {
    pub session: Session,
    launcher: Arc<Launcher>,
    place: OnceCell<Place>,
    has_warned: bool,
}

impl Rules {
    pub(super) fn new(launcher: Arc<Launcher>, session: Session) -> Self {
        Self { session, launcher, place: OnceCell::new(), has_warned: false }
    }

    /// They are read afresh, so that a new rule holds for the very next call. `None` if there are
    /// none, or if they cannot be read.
    pub(super) fn guards(&mut self, recorder: &mut Recorder) -> Option<Guards> {
        let Launcher { cx, profile, .. } = &*self.launcher;
        // The project's key changes with its remote.
        let session = cx.store.read(|db| db.session(self.session.id));
        let guards = session.and_then(|session| profile.guards(&session.project.key));
        let guards = guards.inspect_err(|error| self.warn(recorder, &error.message)).ok()?;
        (!guards.is_empty()).then_some(guards)
    }

    /// Tells the user of a guard that was needed and has a bad pattern.
    pub(super) fn warn_of_broken(&mut self, recorder: &mut Recorder, guards: &Guards) {
        if let Some((index, why)) = guards.judge.broken().first() {
            let rule = guards.get(*index).text;
            self.warn(recorder, &format!("The rule “{rule}” has a bad guard. {why}"));
        }
    }

    /// Says once that guards are not working.
    pub(super) fn warn(&mut self, recorder: &mut Recorder, cause: &str) {
        tracing::warn!(session = %self.session.id, "guards are not working: {cause}");
        if !mem::replace(&mut self.has_warned, true) {
            let text = format!(
                "Guards are not working, so only {}'s own permissions apply. {}. Run `frond doctor` if this goes on.",
                self.session.agent,
                cause.trim_end_matches('.')
            );
            recorder.notice(Notice::new(NoticeLevel::Warning, text));
        }
    }

    pub(super) fn dir(&self) -> &Path {
        Path::new(&self.session.dir)
    }

    pub(super) fn place(&self) -> &Place {
        self.place.get_or_init(|| place_of(self.dir()))
    }

    pub(super) fn count(&self, recorder: &mut Recorder, by: &RuleGuard, outcome: GuardOutcome) {
        let event = GuardEvent::now(by, &self.session.agent, outcome);
        recorder.change(move |db| db.count_guard_event(&event));
    }
}

/// Where the paths of a session in `dir` start, and those of guards.
pub(crate) fn place_of(dir: &Path) -> Place {
    let cwd = dunce::canonicalize(dir).unwrap_or_else(|_| dir.into());
    acts::place(workspace::checkout(&cwd), cwd)
}
