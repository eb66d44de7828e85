//! The MCP servers that the client named for a session, each connected at its first use.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, bail};
use reqwest::header::{HeaderMap, HeaderName};
use rmcp::model::{CallToolRequestParams, JsonObject, ReadResourceRequestParams, ResourceContents};
use rmcp::service::RunningService;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{Peer, RoleClient, ServiceExt};
use serde::Deserialize;
use tokio::process::Command;
use tokio::sync::Mutex;

#[derive(Deserialize)]
pub(crate) struct Server {
    name: String,
    #[serde(flatten)]
    transport: Transport,
}

impl Server {
    pub(crate) fn is_http(&self) -> bool {
        matches!(self.transport, Transport::Http { .. })
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an MCP server needs url and headers, or command, args and env")]
enum Transport {
    Http { url: String, headers: Vec<Setting> },
    Stdio { command: PathBuf, args: Vec<String>, env: Vec<Setting> },
}

#[derive(Deserialize)]
struct Setting {
    name: String,
    value: String,
}

type Connection = RunningService<RoleClient, ()>;

pub(crate) struct Servers {
    offered: Vec<Server>,
    folder: PathBuf,
    connections: Mutex<HashMap<String, Connection>>,
}

impl Servers {
    pub(crate) fn new(offered: Vec<Server>, folder: PathBuf) -> Self {
        Self { offered, folder, connections: Mutex::default() }
    }

    /// The text of the tool's result; an error when the call fails or the result says `isError`.
    pub(crate) async fn call(
        &self,
        server: &str,
        tool: &str,
        arguments: JsonObject,
    ) -> anyhow::Result<String> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result = self.peer(server).await?.call_tool(request).await?;
        let texts = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str()));
        let text = texts.collect::<Vec<_>>().join("\n");
        if result.is_error == Some(true) {
            bail!(text);
        }
        Ok(text)
    }

    pub(crate) async fn read(&self, server: &str, uri: &str) -> anyhow::Result<String> {
        let request = ReadResourceRequestParams::new(uri);
        let result = self.peer(server).await?.read_resource(request).await?;
        let texts = result.contents.into_iter().filter_map(|contents| match contents {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        });
        Ok(texts.collect::<Vec<_>>().join("\n"))
    }

    pub(crate) async fn peer(&self, name: &str) -> anyhow::Result<Peer<RoleClient>> {
        let mut connections = self.connections.lock().await;
        if let Some(connection) = connections.get(name) {
            return Ok(connection.peer().clone());
        }
        let Some(server) = self.offered.iter().find(|server| server.name == name) else {
            bail!("the client offered no MCP server named {name}");
        };
        let connection = (self.connect(&server.transport).await)
            .with_context(|| format!("cannot connect to the MCP server {name}"))?;
        let peer = connection.peer().clone();
        connections.insert(name.to_owned(), connection);
        Ok(peer)
    }

    async fn connect(&self, transport: &Transport) -> anyhow::Result<Connection> {
        match transport {
            Transport::Http { url, headers } => {
                let mut defaults = HeaderMap::new();
                for Setting { name, value } in headers {
                    defaults.append(name.parse::<HeaderName>()?, value.parse()?);
                }
                #[expect(deprecated, reason = "reqwest needs a provider, though no TLS is used")]
                rustls::crypto::ring::default_provider().install_default().ok();
                // The servers are on loopback, which a proxy cannot reach.
                let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
                let http = http.default_headers(defaults);
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                let transport = StreamableHttpClientTransport::with_client(http.build()?, config);
                Ok(().serve(transport).await?)
            }
            Transport::Stdio { command, args, env } => {
                let mut command = Command::new(command);
                command.args(args).current_dir(&self.folder);
                command.envs(env.iter().map(|Setting { name, value }| (name, value)));
                // Stays in our process group, so that a client which ends the group ends it too.
                let child = TokioChildProcess::builder(command).process_tree_cleanup(false);
                let (transport, _) = child.spawn()?;
                Ok(().serve(transport).await?)
            }
        }
    }
}
