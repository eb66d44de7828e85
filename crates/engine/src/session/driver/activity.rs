//! What clients are shown of a session's state: its activity, and since when its agent is silent.

use std::time::Duration;

use jiff::Timestamp;
use model::Activity;
use tokio::time::Instant;

use crate::session::recorder::Recorder;

/// How long a busy agent may send nothing before clients start to show a timer.
const SILENCE: Duration = Duration::from_secs(15);

pub(super) struct ActivityMonitor {
    /// The activity as it was last stored.
    pub current: Activity,
    /// When the agent last did something, or was last given something to do.
    heard_at: Instant,
    is_silent: bool,
}

impl ActivityMonitor {
    pub(super) fn new() -> Self {
        Self { current: Activity::Idle, heard_at: Instant::now(), is_silent: false }
    }

    pub(super) fn restart_silence(&mut self) {
        self.heard_at = Instant::now();
    }

    /// When an agent that sends nothing more will count as silent.
    pub(super) fn silent_at(&self) -> Option<Instant> {
        (!self.is_silent).then(|| self.heard_at + SILENCE)
    }

    /// Stores whatever has changed.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder,
        activity: Activity,
        awaits_agent: bool,
    ) {
        let session = recorder.session();
        if activity != self.current {
            // Time spent waiting for the user is not the agent's silence.
            if self.current == Activity::Asking {
                self.restart_silence();
            }
            self.current = activity;
            recorder.change(move |db| db.set_activity(session, activity));
        }
        let silence = self.heard_at.elapsed();
        let is_silent = awaits_agent && silence >= SILENCE;
        if is_silent != self.is_silent {
            self.is_silent = is_silent;
            let since = is_silent.then(|| Timestamp::now() - silence);
            recorder.change(move |db| db.set_silent_since(session, since));
        }
    }
}
