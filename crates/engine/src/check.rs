//! `frond check`: validates plan and knowledge files without Frond's database, as in a team's CI.

use std::path::Path;

use documents::{Check, Checker, Entry, File, Folder, Plan};
use jiff::Timestamp;
use model::{Context, DocumentKey, DocumentKind, Error, Result};
use serde::Serialize;

use crate::{environment, workspace};

/// Serialises to the public format of `frond check --json`.
#[derive(Serialize)]
pub struct Checked {
    pub path: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Verdict {
    Valid {
        name: String,
        description: String,
        /// Whether a plan is approved, or whether an entry's anchors still hold.
        status: &'static str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        reasons: Vec<String>,
    },
    Invalid {
        error: String,
    },
}

/// `path` is a folder of a project, its `.frond`, a folder in that, or one file anywhere.
pub fn check(path: &Path) -> Result<Vec<Checked>> {
    environment::skip_login_shell();
    let resolved =
        dunce::canonicalize(path).context(format_args!("Cannot open {}", path.display()))?;
    let dir = if resolved.is_dir() { &resolved } else { resolved.parent().unwrap_or(&resolved) };
    let inside_frond =
        dir.ancestors().find(|folder| folder.ends_with(".frond")).and_then(Path::parent);
    let root = match inside_frond {
        Some(root) => root.into(),
        None if dir.join(".frond").is_dir() => dir.into(),
        None => workspace::main_checkout(dir),
    };
    let mut checker = Checker::new(&root);
    let mut check = checker.begin(Timestamp::now());
    let kind_of_dir = [("plans", DocumentKind::Plan), ("knowledge", DocumentKind::Entry)]
        .into_iter()
        .find_map(|(name, kind)| dir.ends_with(name).then_some(kind));

    if !resolved.is_dir() {
        let name = resolved.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = File::read(&resolved);
        let is_plan = file.as_ref().is_ok_and(Plan::is_declared_by);
        let kind =
            kind_of_dir.unwrap_or(if is_plan { DocumentKind::Plan } else { DocumentKind::Entry });
        return Ok(vec![checked(path, &DocumentKey { kind, name }, file, &mut check)]);
    }
    let folder = Folder::new(&root);
    let only = kind_of_dir.filter(|_| inside_frond.is_some());
    let mut results = Vec::new();
    for kind in [DocumentKind::Plan, DocumentKind::Entry]
        .into_iter()
        .filter(|kind| only.is_none_or(|only| only == *kind))
    {
        for key in folder.list(kind)? {
            results.push(checked(&folder.place(&key), &key, folder.read(&key), &mut check));
        }
    }
    Ok(results)
}

fn checked(path: &Path, key: &DocumentKey, file: Result<File>, check: &mut Check) -> Checked {
    let name = key.name.clone();
    let verdict = file.and_then(|file| {
        match key.kind {
            DocumentKind::Plan => Plan::parse(&key.name, &file).map(|plan| {
                let status = if plan.approved { "approved" } else { "draft" };
                Verdict::Valid { name, description: plan.goal, status, reasons: Vec::new() }
            }),
            DocumentKind::Entry => Entry::parse(&key.name, &file).map(|entry| {
                let freshness = check.entry(&entry);
                Verdict::Valid {
                    name,
                    description: entry.description,
                    status: freshness.status.as_str(),
                    reasons: freshness.reasons,
                }
            }),
        }
        .map_err(|problem| Error::new(problem.to_string()))
    });
    Checked {
        path: path.display().to_string(),
        verdict: verdict.unwrap_or_else(|error| Verdict::Invalid { error: error.message }),
    }
}
