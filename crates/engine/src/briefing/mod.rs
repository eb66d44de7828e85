//! What an agent is told besides the user's words: all of it at first, then only what changed.

mod index;
mod outcomes;
mod recap;
mod sections;
mod undone;

use std::{collections::BTreeSet, mem};

use acp::{ForkPoint, Opened};
use jiff::Timestamp;
use model::{Result, SentBriefing, Session, SessionId, TurnId};
use serde::{Deserialize, Serialize};
use store::{Db, Revision};

use crate::{
    context::AppContext,
    knowledge::Library,
    profile::{Profile, ServedRules},
    prompts::is_slash_command,
    rule_files,
};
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
    /// started. An agent knows these whether it reads the files once or again and again.
    in_files: BTreeSet<String>,
    /// The agent has heard of the cards that last changed at or before this.
    outcomes_since: Revision,
    needs_recap: bool,
    /// The transcript is a copy, and no agent has been started on it yet.
    is_new_fork: bool,
    fork_point: Option<ForkPoint>,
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
    /// A session that began outside Frond has none.
    pub system_prompt: Option<String>,
    pub restore: Option<String>,
    pub fork: Option<ForkPoint>,
    /// Whether an agent has seen or said anything in the session.
    pub has_history: bool,
}

/// What an agent that has just started knows of the earlier turns.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Memory {
    /// It has restored them, or there are none.
    Whole,
    Forked,
    /// With this and the next, its next prompt holds a recap.
    NotForked,
    Lost,
}

pub(crate) fn agent_started(db: &Db, session: SessionId, opened: &Opened) -> Result<Memory> {
    let has_history = recap::of(db, session)?.is_some();
    let memory = AgentState::update(db, session, |state| {
        let memory = match mem::take(&mut state.is_new_fork) {
            _ if opened.forked => Memory::Forked,
            _ if opened.restored || !has_history => Memory::Whole,
            true => Memory::NotForked,
            false => Memory::Lost,
        };
        (state.session, state.fork_point) = (Some(opened.session.clone()), None);
        if !opened.restored {
            // A fork's history may hold older rules, so it is told the present ones in any case.
            let knows_opening = opened.takes_system_prompt && !opened.forked;
            state.known = if knows_opening { state.opening.clone() } else { Sections::default() };
            state.needs_recap = has_history && !opened.forked;
        }
        memory
    })?;
    db.put_agent_session(&opened.session, session)?;
    let opening = AgentState::read(db, session)?.opening;
    if !opened.restored
        && opened.takes_system_prompt
        && let Some(text) = system_prompt(&opening)
    {
        let sent = SentBriefing { at: Timestamp::now(), as_system_prompt: true, text };
        db.add_briefing(session, &sent, opening.counts)?;
    }
    Ok(memory)
}

/// The session has just been given a copy of another's transcript.
pub(crate) fn begin_fork(db: &Db, session: SessionId, fork_point: Option<ForkPoint>) -> Result<()> {
    let state = AgentState {
        is_new_fork: true,
        fork_point,
        outcomes_since: db.revision()?,
        ..AgentState::default()
    };
    db.set_agent_state(session, &state)
}

/// `message` is the agent's id for the last message of the turn.
pub(crate) fn note_fork_point(
    db: &Db,
    session: SessionId,
    turn: TurnId,
    message: &str,
) -> Result<()> {
    let point =
        agents_id(db, session)?.map(|session| ForkPoint { session, message: message.into() });
    point.map_or(Ok(()), |point| db.set_fork_point(turn, &point))
}

/// Makes a session go on from one that the agent had outside Frond, where it was told nothing.
pub(crate) fn adopt_agent_session(db: &Db, session: SessionId, agents_id: &str) -> Result<()> {
    db.put_agent_session(agents_id, session)?;
    AgentState::update(db, session, |state| state.session = Some(agents_id.into()))
}

/// The agent's own id for the session.
pub(crate) fn agents_id(db: &Db, session: SessionId) -> Result<Option<String>> {
    Ok(AgentState::read(db, session)?.session)
}

pub(crate) fn forget_agent_session(db: &Db, session: SessionId) -> Result<()> {
    AgentState::update(db, session, |state| state.session = None)
}

/// After a compaction the agent is told everything again.
pub(crate) fn agent_compacted(db: &Db, session: SessionId) -> Result<()> {
    AgentState::update(db, session, |state| {
        state.known = state.known.after_compaction(&state.opening)
    })
}

/// What has changed since the agent was last told. It goes ahead of one prompt.
#[derive(Clone)]
pub(crate) struct Briefing {
    session: SessionId,
    parts: Vec<String>,
    sections: Sections,
    revision: Revision,
}

/// Gathers what an agent is told.
pub(crate) struct Briefer<'a> {
    pub cx: &'a AppContext,
    pub profile: &'a Profile,
    pub library: &'a Library,
}

impl Briefer<'_> {
    pub(crate) fn opening(&self, session: &Session) -> Result<Opening> {
        let cx = self.cx;
        let in_files = rule_files::read_by_agent(&cx.home, session);
        let current = self.sections(session, &in_files)?;
        cx.store.write(|db| {
            let has_history = recap::of(db, session.id)?.is_some();
            AgentState::update(db, session.id, |state| {
                if state.session.is_none() {
                    (state.opening, state.in_files) = (current, in_files);
                } else {
                    state.in_files.retain(|item| in_files.contains(item));
                }
                let system_prompt = system_prompt(&state.opening);
                Opening {
                    system_prompt,
                    restore: state.session.clone(),
                    fork: state.fork_point.clone(),
                    has_history,
                }
            })
        })
    }

    /// Returns `None` if nothing has changed. Changes also wait while the prompt is a slash
    /// command, which agents recognise only when it stands alone.
    pub(crate) fn for_prompt(&self, session: &Session, prompt: &str) -> Result<Option<Briefing>> {
        let cx = self.cx;
        if is_slash_command(prompt) {
            return Ok(None);
        }
        let state = cx.store.read(|db| AgentState::read(db, session.id))?;
        let in_files = self.still_in_files(session, state.in_files)?;
        let sections = self.sections(session, &in_files)?;
        // The agent has these rules from the system prompt, a file or an earlier message.
        if sections.has_rules_of(&state.known) {
            self.profile.note_rules_given(session, &sections.rule_ids);
        }
        cx.store.read(|db| {
            let mut parts = sections.changes_from(&state.known);
            if state.needs_recap {
                parts.extend(recap::of(db, session.id)?);
            }
            parts.extend(outcomes::since(db, session.id, state.outcomes_since)?);
            parts.extend(undone::since(db, session.id, state.outcomes_since)?);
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
        &self,
        session: &Session,
        before: BTreeSet<String>,
    ) -> Result<BTreeSet<String>> {
        let cx = self.cx;
        if before.is_empty() {
            return Ok(before);
        }
        let still = &before & &rule_files::read_by_agent(&cx.home, session);
        if still != before {
            let keep = |state: &mut AgentState| state.in_files.clone_from(&still);
            cx.store.write(|db| AgentState::update(db, session.id, keep))?;
        }
        Ok(still)
    }

    fn sections(&self, session: &Session, in_files: &BTreeSet<String>) -> Result<Sections> {
        Sections::current(self.cx, self.profile, self.library, session, in_files)
    }
}

impl Briefing {
    pub(crate) fn block(&self) -> String {
        block(&self.parts)
    }

    /// Keeps the exact text for the user to read.
    pub(crate) fn log(&self, db: &Db) -> Result<()> {
        let sent =
            SentBriefing { at: Timestamp::now(), as_system_prompt: false, text: self.block() };
        db.add_briefing(self.session, &sent, self.sections.counts)
    }

    pub(crate) fn rule_ids(&self) -> &[i64] {
        &self.sections.rule_ids
    }

    /// Until this is called the briefing is sent again, which does less harm than losing it.
    pub(crate) fn mark_known(&self, db: &Db) -> Result<()> {
        AgentState::update(db, self.session, |state| {
            state.known = self.sections.clone();
            state.outcomes_since = self.revision;
            state.needs_recap = false;
        })
    }
}

fn system_prompt(sections: &Sections) -> Option<String> {
    let parts = sections.changes_from(&Sections::default());
    (!parts.is_empty()).then(|| block(&parts))
}

/// The rules alone, for a session in a terminal.
pub(crate) fn rules_block(served: &ServedRules) -> Option<String> {
    sections::rules(served).map(|rules| block(&[rules]))
}

fn block(parts: &[String]) -> String {
    let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).collect();
    format!("<{BLOCK}>\n{}\n</{BLOCK}>\n", parts.join("\n\n"))
}
