//! What a session's agent is started with: its program, Frond's tools and hook, and the user's
//! servers.

use std::{path::Path, sync::Arc};

use acp::{McpServer, Opened, Program, Setup, StdioBridge};
use model::{Error, ErrorCode, McpCall, Notice, Result, Session};

use super::handle::Unattended;
use crate::{
    agents::{
        self, AgentCatalog, SignIns,
        hooks::{self, HookCheck},
        servers,
        trust::{self, Distrust},
    },
    briefing::Briefer,
    context::AppContext,
    hook,
    knowledge::Library,
    presets::TOUR,
    profile::{self, Profile, SessionToken},
    tools,
};

/// The MCP servers that every agent is given, with their routes.
pub(super) const OWN_SERVERS: [(&str, &str); 2] = [("frond", tools::ROUTE), ("jfyi", "/mcp")];
const TOKEN_VARIABLE: &str = "FROND_SESSION_TOKEN";

pub(super) struct Launch {
    pub program: Program,
    pub setup: Setup,
    pub token: SessionToken,
    pub distrust: Option<Distrust>,
    pub hook: HookCheck,
    /// One for each of the user's MCP servers that was left out.
    pub notices: Vec<Notice>,
}

/// Works out how to start a session's agent process, and holds the parts that its driver needs.
pub(crate) struct Launcher {
    pub cx: Arc<AppContext>,
    pub profile: Arc<Profile>,
    pub library: Arc<Library>,
    pub agents: AgentCatalog,
    pub sign_ins: Arc<SignIns>,
}

impl Launcher {
    pub(super) fn briefer(&self) -> Briefer<'_> {
        Briefer { cx: &self.cx, profile: &self.profile, library: &self.library }
    }

    pub(super) fn prepare(
        &self,
        session: &Session,
        unattended: Option<&Unattended>,
    ) -> Result<Launch> {
        let opening = self.briefer().opening(session)?;
        let dir = Path::new(&session.dir);
        if !dir.is_dir() {
            let message = format!(
                "The session's folder {} is gone. If it has moved, point the session at its new place.",
                session.dir
            );
            return Err(Error::coded(ErrorCode::FolderGone, message));
        }
        let mut program = self.agents.program(&session.agent, dir)?;
        let preset = agents::preset_of(&self.cx.home, &session.agent);
        let distrust = match preset.and_then(|preset| preset.folder_trust) {
            Some(rules) => {
                trust::apply(&self.cx.store, rules, session, &mut program, unattended.is_none())?
            }
            None => None,
        };
        let sign_in_to_restore = preset.and_then(|preset| preset.sign_in_to_restore?(&program));
        let token = self.profile.session_token(session)?;
        program.env.extend(hook::session_variables(self.profile.server_url(), token.secret()));
        let rules = self.profile.rules_in_force(&session.project.key);
        let hook = HookCheck {
            cx: self.cx.clone(),
            agent: session.agent.clone(),
            obstacle: preset.and_then(|it| hooks::install(&self.agents, it.hook?, &mut program)),
            has_guards: rules.map_or(true, |all| all.iter().any(|rule| !rule.guards.is_empty())),
        };
        let secret = if preset.is_some_and(|preset| preset.needs_token_in_variable) {
            program.env.push((TOKEN_VARIABLE.into(), token.secret().into()));
            format!("${{{TOKEN_VARIABLE}}}")
        } else {
            token.secret().into()
        };
        let server = |(name, route): (&str, &str)| {
            let url = format!("{}{route}", self.profile.server_url());
            let bridge = StdioBridge {
                command: self.agents.own_program("jfyi"),
                args: vec!["bridge".into()],
                env: vec![
                    ("JFYI_BRIDGE_URL".into(), url.clone()),
                    ("JFYI_BRIDGE_TOKEN".into(), secret.clone()),
                ],
            };
            McpServer { name: name.into(), url, token: secret.clone(), bridge }
        };
        let (user_servers, notices) = if session.agent == TOUR {
            Default::default()
        } else {
            servers::of_user(&self.cx.home)?
        };
        let setup = Setup {
            user_servers,
            hook: Some(hooks::for_setup(&self.agents)),
            credential: self.sign_ins.credential(&session.agent),
            mcp_servers: OWN_SERVERS.map(server).into(),
            own_tools: own_tools().collect(),
            system_prompt: opening.system_prompt,
            restore: opening.restore,
            fork: opening.fork,
            has_history: opening.has_history,
            sign_in_to_restore,
            // A user who watches can see a slow start, and stop it.
            limit: unattended.map(|it| it.start_limit),
            diagnostics: Arc::default(),
        };
        Ok(Launch { program, setup, token, distrust, hook, notices })
    }

    /// The cost that an agent which has just started counts on from, if that is known.
    pub(super) fn starting_cost(&self, session: &Session, opened: &Opened) -> Result<Option<f64>> {
        if !opened.restored {
            return Ok(Some(0.0));
        }
        let preset = agents::preset_of(&self.cx.home, &session.agent);
        let Some(saved_cost) = preset.and_then(|preset| preset.saved_cost) else { return Ok(None) };
        let program = self.agents.program(&session.agent, Path::new(&session.dir))?;
        Ok(Some(saved_cost(&program, &opened.session).unwrap_or(0.0)))
    }
}

pub(super) fn own_tools() -> impl Iterator<Item = McpCall> {
    let of = |server: &'static str| {
        move |tool: &str| McpCall { server: server.into(), tool: tool.into() }
    };
    tools::names().map(of("frond")).chain(profile::tool_names().map(of("jfyi")))
}
