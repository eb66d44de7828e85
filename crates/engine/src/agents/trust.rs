//! Whether Gemini may trust a project. In any other folder it silently starts no MCP server.
//!
//! Trust lets the folder's own hooks run, so it goes by the folder. It never goes by the project's
//! remote, which any folder can claim.

use std::{collections::BTreeMap, path::Path};

use acp::Program;
use model::{Error, ErrorCode, Notice, NoticeLevel, ProjectTrust, Result, Session};
use store::{Db, Store};

use super::gemini;

const PREFERENCE: &str = "trust";
const MISSING: &str = "gets none of Frond's tools, starts no MCP server and reads no GEMINI.md";

fn answers(db: &Db) -> Result<BTreeMap<String, bool>> {
    Ok(db
        .preference(PREFERENCE)?
        .and_then(|it| serde_json::from_value(it).ok())
        .unwrap_or_default())
}

pub(super) fn list(store: &Store) -> Result<Vec<ProjectTrust>> {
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
    Question(Error),
    /// Says what the agent will lack.
    Notice(Notice),
}

/// Has Gemini trust the session's folder if the user has allowed that.
pub(crate) fn apply(
    store: &Store,
    session: &Session,
    program: &mut Program,
    can_be_asked: bool,
) -> Result<Option<Distrust>> {
    let (agent, root) = (&session.agent, &session.project.root);
    let forced = gemini::forced_trust(program);
    let in_gemini =
        || [&session.dir, root].iter().find_map(|it| gemini::trusts(program, Path::new(it)));
    let answer = forced.or(store.read(answers)?.remove(root));
    let advice = match answer.or_else(in_gemini) {
        Some(true) => {
            program.env.push((gemini::TRUST_VARIABLE.into(), "true".into()));
            return Ok(None);
        }
        None if can_be_asked => {
            let question = format!(
                "May {agent} trust {root} and its worktrees? It then runs the hooks and servers that the project's .gemini folder names. Otherwise it {MISSING}."
            );
            return Ok(Some(Distrust::Question(Error::coded(ErrorCode::Untrusted, question))));
        }
        _ if forced.is_some() => "A variable of your environment forbids it.",
        _ if can_be_asked && answer.is_some() => "You can change that in Settings.",
        _ if can_be_asked => "You can change that with /permissions in Gemini's own program.",
        _ => "Pass --trust to trust the project from now on.",
    };
    // Gemini's own list may trust a folder that the user has since refused here.
    program.env.extend(answer.map(|_| (gemini::TRUST_VARIABLE.into(), "false".into())));
    let text = format!("{agent} does not trust {root}, so it {MISSING}. {advice}");
    Ok(Some(Distrust::Notice(Notice::new(NoticeLevel::Warning, text))))
}
