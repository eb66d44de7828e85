//! What works on this machine, and how to mend the rest.

use std::{env, path::PathBuf};

use model::{Error, Result};
use serde_json::Value;

use crate::{Engine, Home, agents, environment::GIT};

pub struct Finding {
    pub subject: String,
    pub health: Health,
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Works,
    /// Frond runs without it.
    Absent,
    Broken,
}

impl Finding {
    pub(crate) fn of(subject: &str, outcome: Result<String>, otherwise: Health) -> Self {
        let (health, detail) = outcome
            .map_or_else(|error| (otherwise, error.message), |detail| (Health::Works, detail));
        Self { subject: subject.into(), health, detail }
    }
}

/// It starts no agent, so it cannot tell whether one is signed in.
pub fn examine(home: Home, programs: PathBuf) -> Vec<Finding> {
    let data =
        home.folder("").map(|data| data.components().collect::<PathBuf>().display().to_string());
    let engine = match Engine::open(home, programs) {
        Ok(engine) => engine,
        Err(error) => return vec![Finding::of("Data", Err(error), Health::Broken)],
    };
    let mut findings = vec![
        Finding::of("Data", data, Health::Broken),
        Finding::of("jfyi", bridge(&engine), Health::Broken),
        Finding::of("Git", git_version(), Health::Absent),
        Finding::of("Sandbox", sandbox(&engine), Health::Absent),
    ];
    findings.extend(agents::findings(&engine.services));
    findings
}

fn bridge(engine: &Engine) -> Result<String> {
    let path = engine.services.program("jfyi");
    if !path.is_file() {
        return Err(Error::new(format!(
            "There is no {}. Keep `jfyi` beside `frond`: some agents reach Frond's tools through it.",
            path.display()
        )));
    }
    Ok(path.display().to_string())
}

fn git_version() -> Result<String> {
    GIT.run(&env::temp_dir(), &["--version"]).map_err(|error| {
        Error::new(format!(
            "{error}. Install Git for worktrees, and to have clones share their rules."
        ))
    })
}

fn sandbox(engine: &Engine) -> Result<String> {
    let (_, settings) =
        engine.runtime.block_on(engine.services.jfyi.request("GET", "/api/settings", None));
    if settings["sandbox"]["available"] == Value::Bool(true) {
        return Ok("Agents' scripts run in one.".into());
    }
    let reason = settings["sandbox"]["reason"].as_str().or(settings["detail"].as_str());
    Err(Error::new(reason.unwrap_or("JFYI did not say whether there is one.")))
}
