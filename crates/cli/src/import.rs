//! `frond import`: its progress and its summary.

use std::{collections::BTreeMap, path::PathBuf};

use engine::{Engine, Home};
use indicatif::ProgressBar;
use model::{ImportSummary, Result};

use crate::{
    output::{counted, print, print_json},
    programs,
};

pub(crate) fn run(paths: &[PathBuf], json: bool) -> Result<()> {
    let engine = Engine::open(Home::locate()?, programs::folder()?)?;
    // It is drawn only on a terminal.
    let bar = ProgressBar::no_length();
    let summary = engine.import(paths, |progress| {
        bar.set_length(progress.total.into());
        bar.set_position(progress.done.into());
    });
    bar.finish_and_clear();
    if json { print_json(&serde_json::json!(summary?)) } else { print(&describe(&summary?)) }
}

fn describe(summary: &ImportSummary) -> String {
    let list = |counts: &BTreeMap<String, u32>| {
        counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
    };
    let mut lines = vec![match summary.imported {
        0 => "No new sessions.".into(),
        count => format!("Imported {}: {}.", counted(count, "session"), list(&summary.agents)),
    }];
    if summary.updated > 0 {
        lines.push(format!("Brought {} up to date.", counted(summary.updated, "session")));
    }
    if summary.prompts + summary.tool_calls > 0 {
        lines.push(format!(
            "Added {}, {} and {}. `frond rules suggest` finds rules in them.",
            counted(summary.prompts, "prompt"),
            counted(summary.tool_calls, "tool call"),
            counted(summary.corrections, "correction"),
        ));
    }
    if summary.left_out > 0 {
        let count = counted(summary.left_out, "session");
        lines.push(format!("Left out {count} that a subagent or Frond ran, or that you deleted."));
    }
    if !summary.unknown_records.is_empty() {
        lines.push(format!(
            "Passed over records of unknown types: {}.",
            list(&summary.unknown_records)
        ));
    }
    if !summary.missing_folders.is_empty() {
        lines.push("These folders are gone. Their sessions are imported, and Relink lets you continue them:".into());
        lines.extend(summary.missing_folders.iter().map(|folder| format!("  {folder}")));
    }
    lines.extend(summary.problems.iter().map(|it| format!("{}: {}", it.path, it.message)));
    if summary.more_problems > 0 {
        lines.push(format!("And {}.", counted(summary.more_problems, "more problem")));
    }
    lines.join("\n") + "\n"
}
