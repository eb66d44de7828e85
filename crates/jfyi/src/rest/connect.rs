//! Commands that add JFYI to an agent in a terminal.

use std::{
    env,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use aide::axum::ApiRouter;
use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, header::HOST},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{extract::Owner, openapi::routes};
use crate::base::folder::{data_dir_option, platform_folder, quote};
use crate::base::{Error, Result, UserId};
use crate::service::Jfyi;

pub(crate) const DEFAULT_HOST: &str = "127.0.0.1";
pub(crate) const DEFAULT_PORT: u16 = 8080;

/// Where `jfyi serve` listens, in the extensions of its requests. An embedded server has none,
/// because its port changes with every start.
#[derive(Clone, Copy)]
pub(crate) struct ListenAddress(pub SocketAddr);

const HEADER: &str = "--header 'Authorization: Bearer YOUR_TOKEN'";
/// Codex lets its own configuration override the `jfyi` that an editor gives to a session.
const CODEX_NAME: &str = "jfyi_profile";

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/connect" => list_snippets, "Commands that add JFYI to an agent";
    }
}

#[derive(Serialize, JsonSchema)]
struct Snippet {
    agent: &'static str,
    transport: Transport,
    /// For a POSIX shell. `YOUR_TOKEN` stands for a token with the agent scope
    snippet: String,
    note: String,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Stdio,
    Http,
}

async fn list_snippets(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    address: Option<Extension<ListenAddress>>,
    headers: HeaderMap,
) -> Result<Json<Vec<Snippet>>> {
    let database = jfyi.read(|db| Ok(PathBuf::from(db.path().unwrap_or_default()))).await?;
    let running = env::current_exe().map_err(|cause| Error::failed("find this program", cause))?;
    let program = running.with_file_name(format!("jfyi{}", env::consts::EXE_SUFFIX));
    let program = quote(&program.to_string_lossy());
    let folder = database.parent().map(folder_option).unwrap_or_default();

    let needs = match address {
        Some(_) => "Works while this server is running.".to_owned(),
        None => format!("Works while `{program} serve{folder}` is running."),
    };
    let host = match (address, headers.get(HOST).and_then(|host| host.to_str().ok())) {
        // On every interface, the address to give is the one by which the caller got here.
        (Some(Extension(ListenAddress(own))), Some(used)) if own.ip().is_unspecified() => {
            used.into()
        }
        (Some(Extension(ListenAddress(own))), _) => own.to_string(),
        (None, _) => format!("{DEFAULT_HOST}:{DEFAULT_PORT}"),
    };
    // stdio always serves the local user, so it would give any other the wrong profile.
    let stdio = (user == UserId::LOCAL).then(|| over_stdio(&program, &folder));
    let http = over_http(&quote(&format!("http://{host}/mcp")), &needs);
    Ok(Json(stdio.into_iter().flatten().chain(http).collect()))
}

fn over_stdio(program: &str, folder: &str) -> [Snippet; 3] {
    let serve = format!("serve --transport stdio{folder}");
    [
        ("Claude Code", format!("claude mcp add --scope user jfyi -- {program} {serve}")),
        ("Codex", format!("codex mcp add {CODEX_NAME} -- {program} {serve}")),
        ("Gemini", format!("gemini mcp add --scope user jfyi {program} -- {serve}")),
    ]
    .map(|(agent, snippet)| Snippet {
        agent,
        transport: Transport::Stdio,
        snippet,
        note: format!("{agent} starts JFYI itself, in every project. It needs no token."),
    })
}

fn over_http(url: &str, needs: &str) -> [Snippet; 3] {
    let add = format!("mcp add --scope user --transport http jfyi {url} {HEADER}");
    let codex = format!(
        "export JFYI_TOKEN=YOUR_TOKEN\n\
         codex mcp add {CODEX_NAME} --url {url} --bearer-token-env-var JFYI_TOKEN"
    );
    let variable =
        " Codex reads JFYI_TOKEN whenever it starts, so set it in your shell's profile too.";
    [
        ("Claude Code", format!("claude {add}"), ""),
        ("Codex", codex, variable),
        ("Gemini", format!("gemini {add}"), ""),
    ]
    .map(|(agent, snippet, more)| Snippet {
        agent,
        transport: Transport::Http,
        snippet,
        note: format!("{needs}{more}"),
    })
}

/// An agent may start its servers with little of the environment, so a folder is named unless it is
/// the default whatever the variables say.
fn folder_option(folder: &Path) -> String {
    let default = platform_folder().filter(|_| env::var_os("XDG_DATA_HOME").is_none());
    if default.and_then(|default| default.canonicalize().ok()).is_some_and(|it| it == folder) {
        return String::new();
    }
    data_dir_option(folder)
}
