//! What an agent is told besides the user's words: all of it at first, then only what changed.

mod index;
mod outcomes;
mod recap;
mod sections;

use std::collections::BTreeSet;

use acp::Opened;
use jiff::Timestamp;
use model::{Context, Result, Session, SessionId, Telling};
use serde::{Deserialize, Serialize};
use store::{Db, Revision};

use crate::{changes::telling, rule_files, services::Services};
use sections::Sections;

const BLOCK: &str = "frond-context";

/// Stored with the session, so that it holds across agent processes and restarts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct AgentState {
    /// The agent's own id for the session.
    session: Option<String>,
    /// What the system prompt holds. ACP wants the same one again when a session is restored.
    opening: Sections,
    known: Sections,
    /// The keys of the list items that the agent's instruction files have held ever since it first
    /// started. Some agents read the files once and others again, and either kind has these.
    in_files: BTreeSet<String>,
    /// The agent has heard of the cards that last changed at or before this.
    outcomes_since: Revision,
    needs_recap: bool,
}

impl AgentState {
    fn read(db: &Db, session: SessionId) -> Result<Self> {
        Ok(db.agent_state(session)?.unwrap_or_default())
    }

    fn update<T>(db: &Db, session: SessionId, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut state = Self::read(db, session)?;
        let value = change(&mut state);
        db.set_agent_state(session, &state)?;
        Ok(value)
    }
}

/// What an agent process is started with.
pub(crate) struct Opening {
    pub system_prompt: String,
    pub restore: Option<String>,
    /// Whether an agent has seen or said anything in the session.
    pub has_history: bool,
}

pub(crate) fn opening(services: &Services, session: &Session) -> Result<Opening> {
    let in_files = rule_files::read_by_agent(services, session);
    let current = Sections::current(services, session, &in_files)?;
    services.store.write(|db| {
        let has_history = recap::of(db, session.id)?.is_some();
        AgentState::update(db, session.id, |state| {
            if state.session.is_none() {
                (state.opening, state.in_files) = (current, in_files);
            } else {
                state.in_files.retain(|item| in_files.contains(item));
            }
            let system_prompt = system_prompt(&state.opening);
            Opening { system_prompt, restore: state.session.clone(), has_history }
        })
    })
}

#[derive(PartialEq)]
pub(crate) enum Memory {
    Whole,
    /// The agent has forgotten earlier turns, and its next prompt will hold a recap.
    Lost,
}

pub(crate) fn agent_started(
    services: &Services,
    session: &Session,
    opened: &Opened,
) -> Result<Memory> {
    services.store.write(|db| {
        let lost = !opened.restored && recap::of(db, session.id)?.is_some();
        AgentState::update(db, session.id, |state| {
            state.session = Some(opened.session.clone());
            if !opened.restored {
                state.known = if opened.takes_system_prompt {
                    state.opening.clone()
                } else {
                    Sections::default()
                };
                state.needs_recap = lost;
            }
        })?;
        if !opened.restored && opened.takes_system_prompt {
            let opening = AgentState::read(db, session.id)?.opening;
            let telling = Telling {
                at: Timestamp::now(),
                as_system_prompt: true,
                text: system_prompt(&opening),
            };
            db.add_telling(session.id, &telling, opening.counts)?;
        }
        Ok(if lost { Memory::Lost } else { Memory::Whole })
    })
}

pub(crate) fn forget_agent_session(db: &Db, session: SessionId) -> Result<()> {
    AgentState::update(db, session, |state| state.session = None)
}

/// After a compaction the agent is told everything again.
pub(crate) fn forget(db: &Db, session: SessionId) -> Result<()> {
    AgentState::update(db, session, |state| state.known = state.known.blurred(&state.opening))
}

/// The news that goes ahead of one prompt.
#[derive(Clone)]
pub(crate) struct Briefing {
    session: SessionId,
    parts: Vec<String>,
    sections: Sections,
    revision: Revision,
}

/// Nothing if there is no news. News waits while the prompt is a slash command, which agents
/// recognise only when it stands alone.
pub(crate) fn for_prompt(
    services: &Services,
    session: &Session,
    prompt: &str,
) -> Result<Option<Briefing>> {
    if is_slash_command(prompt) {
        return Ok(None);
    }
    let state = services.store.read(|db| AgentState::read(db, session.id))?;
    let in_files = still_in_files(services, session, state.in_files)?;
    let sections = Sections::current(services, session, &in_files)?;
    // The system prompt, a file or an earlier message has given them, so no briefing will.
    if sections.has_rules_of(&state.known) {
        note_given(services, session, &sections);
    }
    services.store.read(|db| {
        let mut parts = sections.changes_from(&state.known);
        if state.needs_recap {
            parts.extend(recap::of(db, session.id)?);
        }
        parts.extend(outcomes::since(db, session.id, state.outcomes_since)?);
        parts.extend(telling::undone_since(db, session.id, state.outcomes_since)?);
        let revision = db.revision()?;
        Ok((!parts.is_empty()).then_some(Briefing {
            session: session.id,
            parts,
            sections,
            revision,
        }))
    })
}

fn still_in_files(
    services: &Services,
    session: &Session,
    before: BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    if before.is_empty() {
        return Ok(before);
    }
    let still = &before & &rule_files::read_by_agent(services, session);
    if still != before {
        let keep = |state: &mut AgentState| state.in_files.clone_from(&still);
        services.store.write(|db| AgentState::update(db, session.id, keep))?;
    }
    Ok(still)
}

/// A failure here is no reason to fail the turn.
fn note_given(services: &Services, session: &Session, sections: &Sections) {
    if sections.rule_ids.is_empty() {
        return;
    }
    let noted =
        services.jfyi.note_given(&session.id.to_string(), &session.agent, &sections.rule_ids);
    if let Err(error) = noted.context("Cannot record which rules the session was given") {
        services.report(&error);
    }
}

impl Briefing {
    pub(crate) fn block(&self) -> String {
        block(&self.parts)
    }

    /// Keeps the exact text for the user to read.
    pub(crate) fn log(&self, db: &Db) -> Result<()> {
        let telling = Telling { at: Timestamp::now(), as_system_prompt: false, text: self.block() };
        db.add_telling(self.session, &telling, self.sections.counts)
    }

    /// The agent has the prompt that this went ahead of.
    pub(crate) fn arrived(&self, services: &Services, session: &Session) {
        note_given(services, session, &self.sections);
    }

    /// Until this is called the news is repeated, which does less harm than losing it.
    pub(crate) fn mark_known(&self, db: &Db) -> Result<()> {
        AgentState::update(db, self.session, |state| {
            state.known = self.sections.clone();
            state.outcomes_since = self.revision;
            state.needs_recap = false;
        })
    }
}

fn system_prompt(sections: &Sections) -> String {
    block(&sections.changes_from(&Sections::default()))
}

fn block(parts: &[String]) -> String {
    let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).collect();
    format!("<{BLOCK}>\n{}\n</{BLOCK}>\n", parts.join("\n\n"))
}

pub(crate) fn is_slash_command(prompt: &str) -> bool {
    let name = prompt.strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
    name.is_some_and(|name| {
        !name.is_empty()
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_:$".contains(letter))
    })
}
