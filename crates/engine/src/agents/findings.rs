//! The agents' part of `frond doctor`.

use std::{env, process::Command};

use acp::UserServer;
use model::{Context, Error, Result, Section};

use super::{Preset, presets, program, readable_settings, user_server};
use crate::{Finding, Health, services::Services};

pub(crate) fn findings(services: &Services) -> Vec<Finding> {
    let (settings, problem) = readable_settings(services);
    let path = services.home.settings().display().to_string();
    let mut findings = vec![
        Finding::of("Settings", problem.map_or(Ok(path), |it| Err(Error::new(it))), Health::Broken),
        Finding::of("Node", node(services), Health::Absent),
    ];
    let shell = services.environment.problem();
    findings
        .extend(shell.map(|it| Finding::of("Login shell", Err(Error::new(it)), Health::Absent)));
    findings.extend(presets(&settings).map(|preset| of_preset(services, preset)));
    for entry in settings.listed(Section::Agents) {
        let found =
            entry.problem.map_or_else(|| custom(services, &entry.name), |it| Err(Error::new(it)));
        findings.push(Finding::of(&entry.name, found, Health::Broken));
    }
    for (name, entry) in settings.servers {
        if entry.as_ref().is_ok_and(|launcher| !launcher.enabled) {
            continue;
        }
        let subject = format!("MCP {name}");
        let found = entry.and_then(|it| user_server(services, name, it)).map(|it| match it {
            UserServer::Stdio { command, .. } => command.display().to_string(),
            // The address may hold a key.
            UserServer::Http { .. } => "A remote server, which was not contacted.".into(),
        });
        findings.push(Finding::of(&subject, found, Health::Broken));
    }
    findings
}

fn node(services: &Services) -> Result<String> {
    let node = services.environment.find("node")?;
    let output = Command::new(&node).arg("--version").output().context("Cannot run Node")?;
    Ok(format!("{} at {}", String::from_utf8_lossy(&output.stdout).trim(), node.display()))
}

fn of_preset(services: &Services, preset: &Preset) -> Finding {
    let node = preset.check_node(&services.environment);
    if preset.locate(services).is_none() {
        let advice = node.err().map_or("Install it in Settings.".into(), |error| error.message);
        return Finding::of(
            preset.name,
            Err(Error::new(format!("Not installed. {advice}"))),
            Health::Absent,
        );
    }
    let status = preset.status(services);
    let version = status.version.unwrap_or_else(|| "An unknown version".into());
    let place = status.found_at.map_or(", installed by Frond".into(), |path| format!(" at {path}"));
    // Unreadable settings have a line of their own.
    let startable = if readable_settings(services).1.is_some() {
        preset.program(services, &env::temp_dir())
    } else {
        program(services, preset.name, &env::temp_dir())
    };
    Finding::of(preset.name, startable.map(|_| format!("{version}{place}")), Health::Broken)
}

fn custom(services: &Services, name: &str) -> Result<String> {
    let command = program(services, name, &env::temp_dir())?.command;
    Ok(services.environment.find(&command)?.display().to_string())
}
