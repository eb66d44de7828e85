//! What a session's agent is started with: its program, Frond's tools and the user's servers.

use std::{path::Path, sync::Arc};

use acp::{McpServer, Program, Setup, StdioBridge};
use jfyi::{SessionBinding, SessionToken};
use model::{Context, Error, ErrorCode, McpCall, Notice, Result, Session};

use super::Attendance;
use crate::{
    agents::{self, trust::Distrust},
    briefing::Opening,
    services::Services,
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
    /// About the user's MCP servers that were left out.
    pub notices: Vec<Notice>,
}

impl Launch {
    pub(super) fn prepare(
        services: &Services,
        session: &Session,
        opening: Opening,
        attendance: &Attendance,
        server_url: &str,
    ) -> Result<Self> {
        let dir = Path::new(&session.dir);
        if !dir.is_dir() {
            let message = format!(
                "The session's folder {} is gone. If it has moved, point the session at its new place.",
                session.dir
            );
            return Err(Error::coded(ErrorCode::FolderGone, message));
        }
        let mut program = agents::program(services, &session.agent, dir)?;
        // In the window the user sees a slow start, and can stop it.
        let (is_watched, limit) = match attendance {
            Attendance::Window => (true, None),
            Attendance::Unattended { start_limit, .. } => (false, Some(*start_limit)),
        };
        let preset = agents::preset_behind(services, &session.agent);
        let (distrust, sign_in_to_restore) = if preset == Some("Gemini") {
            let distrust =
                agents::trust::apply(&services.store, session, &mut program, is_watched)?;
            (distrust, agents::gemini::sign_in_to_restore(&program))
        } else {
            (None, None)
        };
        let binding = SessionBinding {
            session_id: session.id.to_string(),
            project_key: session.project.key.clone(),
        };
        let token =
            services.jfyi.session_token(binding).context("Cannot make a token for the session")?;
        // Claude's adapter puts its MCP servers on a command line, which every user of the machine
        // can read. Claude fills in variables there.
        let secret = if preset == Some("Claude") {
            program.env.push((TOKEN_VARIABLE.into(), token.secret().into()));
            format!("${{{TOKEN_VARIABLE}}}")
        } else {
            token.secret().into()
        };
        let server = |(name, route): (&str, &str)| {
            let url = format!("{server_url}{route}");
            let bridge = StdioBridge {
                command: services.program("jfyi"),
                args: vec!["bridge".into()],
                env: vec![
                    ("JFYI_BRIDGE_URL".into(), url.clone()),
                    ("JFYI_BRIDGE_TOKEN".into(), secret.clone()),
                ],
            };
            McpServer { name: name.into(), url, token: secret.clone(), bridge }
        };
        let (user_servers, notices) = if session.agent == agents::TOUR {
            Default::default()
        } else {
            agents::user_servers(services)?
        };
        let setup = Setup {
            user_servers,
            credential: services.sign_ins.credential(&session.agent),
            mcp_servers: OWN_SERVERS.map(server).into(),
            own_tools: own_tools().collect(),
            system_prompt: Some(opening.system_prompt),
            restore: opening.restore,
            has_history: opening.has_history,
            sign_in_to_restore,
            limit,
            diagnostics: Arc::default(),
        };
        Ok(Self { program, setup, token, distrust, notices })
    }
}

pub(super) fn own_tools() -> impl Iterator<Item = McpCall> {
    let of = |server: &'static str| {
        move |tool: &str| McpCall { server: server.into(), tool: tool.into() }
    };
    tools::names().map(of("frond")).chain(jfyi::tool_names().map(of("jfyi")))
}
