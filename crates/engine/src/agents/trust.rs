//! Whether an agent may trust a project. Gemini silently starts no MCP server in any other folder.
//!
//! Trust lets the folder's own hooks run, so it is given to a folder. It is never given to the
//! project's remote, which any folder can claim.

use std::{collections::BTreeMap, path::Path};

use acp::{Agent, Program};
use model::{Error, ErrorCode, Notice, NoticeLevel, ProjectTrust, Result, Session};
use store::{Db, Store};

use crate::presets::FolderTrust;

const PREFERENCE: &str = "trust";

fn answers(db: &Db) -> Result<BTreeMap<String, bool>> {
    Ok(db
        .preference(PREFERENCE)?
        .and_then(|it| serde_json::from_value(it).ok())
        .unwrap_or_default())
}

pub(crate) fn list(store: &Store) -> Result<Vec<ProjectTrust>> {
    let answers = store.read(answers)?.into_iter();
    Ok(answers.map(|(root, trusted)| ProjectTrust { root, trusted }).collect())
}

pub(crate) fn set(store: &Store, root: &str, trusted: Option<bool>) -> Result<()> {
    store.write_synced(|db| {
        let mut answers = answers(db)?;
        answers.remove(root);
        answers.extend(trusted.map(|trusted| (root.into(), trusted)));
        db.set_preference(PREFERENCE, &serde_json::json!(answers))
    })
}

pub(crate) enum Distrust {
    /// The user has never answered, and no message may be sent before that.
    Question { question: Error, applies_to: fn(&Agent) -> bool },
    /// Says what the agent will lack.
    Notice(Notice),
}

/// Has the agent trust the session's folder if the user has allowed that.
pub(crate) fn apply(
    store: &Store,
    rules: FolderTrust,
    session: &Session,
    program: &mut Program,
    can_be_asked: bool,
) -> Result<Option<Distrust>> {
    let (agent, root) = (&session.agent, &session.project.root);
    let FolderTrust { variable, forced, own_answer, applies_to, lacks, folder, own_control } =
        rules;
    let forced = forced(program);
    let in_agent = || [&session.dir, root].iter().find_map(|it| own_answer(program, Path::new(it)));
    let answer = forced.or(store.read(answers)?.remove(root));
    let advice = match answer.or_else(in_agent) {
        Some(true) => {
            program.env.push((variable.into(), "true".into()));
            return Ok(None);
        }
        None if can_be_asked => {
            let question = format!(
                "May {agent} trust {root} and its worktrees? It then runs the hooks and servers that the project's {folder} folder names. Otherwise it {lacks}."
            );
            let question = Error::coded(ErrorCode::Untrusted, question);
            return Ok(Some(Distrust::Question { question, applies_to }));
        }
        _ if forced.is_some() => "A variable of your environment forbids it.",
        _ if can_be_asked && answer.is_some() => "You can change that in Settings.",
        _ if can_be_asked => &format!("You can change that with {own_control}."),
        _ => "Pass --trust to trust the project from now on.",
    };
    // The agent's own list may trust a folder that the user has since refused here.
    program.env.extend(answer.map(|_| (variable.into(), "false".into())));
    let text = format!("{agent} does not trust {root}, so it {lacks}. {advice}");
    Ok(Some(Distrust::Notice(Notice::new(NoticeLevel::Warning, text))))
}
