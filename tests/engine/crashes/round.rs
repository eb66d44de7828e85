//! One run of the victim, up to its death.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use tempfile::TempDir;

use super::victim::{self, Journal, Step};
use crate::scene::FROND;

const TEST: &str = "crashes::nothing_is_lost_or_left_half_done_by_a_kill";
/// The agent, with a child that ignores its closed input, and with a copy kept of all that it sends.
const AGENT: &str =
    r#"sleep 600 >/dev/null & "$0" scripted-agent "$1/script.json" | tee -a "$1/sent""#;
const LOOK_EVERY: Duration = Duration::from_micros(500);

#[derive(Clone, Copy, Debug)]
pub(super) struct KillTime {
    pub after: Step,
    pub wait: Duration,
}

impl KillTime {
    pub(super) fn of(seed: u64) -> Self {
        let (after, shortest, longest) = Step::TARGETS[seed as usize % Step::TARGETS.len()];
        // Even on a logarithmic scale, so that it suits fast and slow machines alike.
        let share = fastrand::Rng::with_seed(seed).f64();
        let milliseconds = shortest * (longest / shortest).powf(share);
        Self { after, wait: Duration::from_secs_f64(milliseconds / 1000.) }
    }
}

pub(super) struct Round {
    scratch: TempDir,
    pub journal: Journal,
    /// How long before the kill the agent had sent how many bytes, earliest first.
    pub sent: Vec<(Duration, usize)>,
}

impl Round {
    pub(super) fn play(moment: KillTime) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        create_files(root, if moment.after == Step::Stream { 140 } else { 3 });
        let mut victim = Command::new(env::current_exe().unwrap())
            .args(["--exact", TEST, "--nocapture"])
            .env(victim::ROOT, root)
            .env("SHELL", "/bin/sh")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let journal = || Journal(fs::read_to_string(root.join("journal")).unwrap_or_default());
        let (mut kill_at, mut sizes) = (None, Vec::new());
        while kill_at.is_none_or(|at| Instant::now() < at) {
            assert!(victim.try_wait().unwrap().is_none(), "it failed {}", journal().kill_point());
            if kill_at.is_none() && journal().began(moment.after) {
                kill_at = Some(Instant::now() + moment.wait);
            }
            let size = root.join("sent").metadata().map_or(0, |file| file.len() as usize);
            sizes.push((Instant::now(), size));
            thread::sleep(LOOK_EVERY);
        }
        let killed_at = Instant::now();
        victim.kill().unwrap();
        victim.wait().unwrap();
        let sent = sizes.into_iter().map(|(at, size)| (killed_at - at, size)).collect();
        Self { journal: journal(), sent, scratch }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }
}

fn create_files(root: &Path, words: u32) {
    for folder in ["home", "project"] {
        fs::create_dir(root.join(folder)).unwrap();
    }
    for name in victim::FILES {
        fs::write(root.join("project").join(name), victim::ORIGINAL).unwrap();
    }
    let repository = "git init && git config user.name Tester && git config user.email a@example.com \
        && git config commit.gpgsign false && git config core.hooksPath none && git add . && git commit -m Start";
    let made =
        Command::new("sh").args(["-c", repository]).current_dir(root.join("project")).output();
    assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    let script = json!({"turns": victim::script(words), "log": root.join("agent.log")});
    fs::write(root.join("script.json"), script.to_string()).unwrap();
    let agent = json!({"command": "/bin/sh", "args": ["-c", AGENT, FROND, root]});
    let settings = json!({"agent_servers": {"Test": agent}});
    fs::write(root.join("home/settings.json"), settings.to_string()).unwrap();
}
