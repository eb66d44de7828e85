//! Carries MCP between an agent that only has stdio and any streamable HTTP server.

use std::{collections::HashSet, time::Duration};

use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use rmcp::{
    ErrorData, RoleServer,
    model::{
        ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
        ServerJsonRpcMessage,
    },
    transport::{
        StreamableHttpClientTransport, Transport,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use tokio::time::timeout;

use crate::base::{Error, Result, http_client, with_causes};

/// How long replies may still take once the agent has closed its end.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

type Upstream = StreamableHttpClientTransport<reqwest::Client>;

/// A message on its way to the server: the request's id if it is one, and how sending went.
type Delivery = BoxFuture<'static, (Option<RequestId>, Result<(), String>)>;

struct Bridge<A> {
    agent: A,
    client: reqwest::Client,
    config: StreamableHttpClientTransportConfig,
    upstream: Option<Upstream>,
    deliveries: FuturesUnordered<Delivery>,
    /// Each of these requests must get an answer, if only an error, or the agent would wait for
    /// ever.
    unanswered: HashSet<RequestId>,
}

/// Relays until the agent closes its end.
pub(crate) async fn run(
    agent: impl Transport<RoleServer>,
    url: &str,
    token: Option<String>,
) -> Result<()> {
    let client = http_client::local_client();
    let client = client.map_err(|cause| Error::failed("start an HTTP client", cause))?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    config.auth_header = token;
    let mut bridge = Bridge {
        agent,
        client,
        config,
        upstream: None,
        deliveries: FuturesUnordered::new(),
        unanswered: HashSet::new(),
    };
    while bridge.step(true).await? {}
    timeout(SHUTDOWN_GRACE, bridge.finish()).await.unwrap_or(Ok(()))
}

impl<A: Transport<RoleServer>> Bridge<A> {
    /// Handles one event, and says whether the agent is still there.
    async fn step(&mut self, read_agent: bool) -> Result<bool> {
        let from_server = async {
            match &mut self.upstream {
                Some(upstream) => upstream.receive().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            // A failed delivery explains more than the closed connection that follows it.
            biased;
            Some((id, delivered)) = self.deliveries.next() => match (id, delivered) {
                (Some(id), Err(cause)) => self.fail(id, &cause).await?,
                (None, Err(cause)) => tracing::warn!(cause, "a message did not reach the server"),
                (_, Ok(())) => {}
            },
            message = from_server => match message {
                Some(message) => self.pass_to_agent(message).await?,
                None => {
                    self.upstream = None;
                    for id in self.unanswered.clone() {
                        self.fail(id, "the connection closed").await?;
                    }
                }
            },
            message = self.agent.receive(), if read_agent => match message {
                Some(message) => self.pass_to_server(message),
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    async fn finish(&mut self) -> Result<()> {
        while !self.unanswered.is_empty() {
            self.step(false).await?;
        }
        let Some(upstream) = &mut self.upstream else { return Ok(()) };
        upstream.close().await.map_err(|cause| Error::failed("end the MCP session", cause))
    }

    fn pass_to_server(&mut self, message: ClientJsonRpcMessage) {
        let mut id = None;
        match &message {
            JsonRpcMessage::Request(request) => {
                // The transport picks its protocol from its first message, which may have been a probe.
                if matches!(request.request, ClientRequest::InitializeRequest(_)) {
                    self.upstream = None;
                }
                self.unanswered.insert(request.id.clone());
                id = Some(request.id.clone());
            }
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancel) = &notice.notification {
                    self.unanswered.retain(|id| cancel.params.request_id.as_ref() != Some(id));
                }
            }
            _ => {}
        }
        let upstream = self
            .upstream
            .get_or_insert_with(|| Upstream::with_client(self.client.clone(), self.config.clone()));
        let sent = upstream.send(message);
        self.deliveries
            .push(async { (id, sent.await.map_err(|cause| with_causes(&cause))) }.boxed());
    }

    async fn pass_to_agent(&mut self, message: ServerJsonRpcMessage) -> Result<()> {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        self.agent.send(message).await.map_err(|cause| Error::failed("write to the agent", cause))
    }

    async fn fail(&mut self, id: RequestId, cause: &str) -> Result<()> {
        if !self.unanswered.contains(&id) {
            return Ok(());
        }
        let message = format!("The request to {} failed: {cause}", self.config.uri);
        let error = ErrorData::internal_error(message, None);
        self.pass_to_agent(ServerJsonRpcMessage::error(error, Some(id))).await
    }
}
