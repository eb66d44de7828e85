//! The registry's list of agents, and what each entry says about this system.

use std::{
    collections::BTreeMap,
    env::consts::{ARCH, OS},
    time::Duration,
};

use model::{Context, Error, Result};
use reqwest::Response;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::{environment, profile::client_for};

const ADDRESS: &str = "https://cdn.agentclientprotocol.com/registry/v1/latest/registry.json";
const MAX_BYTES: usize = 8 << 20;
const SILENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
pub(super) struct Listed {
    pub id: String,
    pub name: String,
    pub version: String,
    #[serde(default)]
    pub description: String,
    distribution: Distribution,
}

#[derive(Deserialize)]
struct Distribution {
    npx: Option<Package>,
    uvx: Option<Package>,
    #[serde(default)]
    binary: BTreeMap<String, Archive>,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub package: String,
    #[serde(flatten)]
    pub launch: Launch,
}

#[derive(Deserialize)]
pub(super) struct Archive {
    pub archive: String,
    pub sha256: Option<String>,
    pub cmd: String,
    #[serde(flatten)]
    pub launch: Launch,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Launch {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

pub(super) enum Source<'a> {
    Npm(&'a Package),
    Uv(&'a Package),
    Archive(&'a Archive),
}

impl Listed {
    /// A download comes first if it can be checked, and otherwise last.
    pub(super) fn source(&self) -> Option<Source<'_>> {
        let Distribution { npx, uvx, binary } = &self.distribution;
        let archive = binary.get(&format!("{}-{ARCH}", if OS == "macos" { "darwin" } else { OS }));
        (archive.filter(|it| it.sha256.is_some()).map(Source::Archive))
            .or(npx.as_ref().map(Source::Npm))
            .or(uvx.as_ref().map(Source::Uv))
            .or(archive.map(Source::Archive))
    }
}

impl Source<'_> {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Npm(it) => format!("Frond installs {} with npm.", it.package),
            Self::Uv(it) => format!("Frond installs {} with uv.", it.package),
            Self::Archive(Archive { archive, sha256: Some(_), .. }) => {
                format!("Frond downloads {archive} and checks it against the registry's checksum.")
            }
            Self::Archive(Archive { archive, .. }) => {
                format!("Frond downloads {archive}. The registry has no checksum for it.")
            }
        }
    }
}

/// An entry of a form that Frond does not know is left out.
pub(super) async fn fetch() -> Result<Vec<Listed>> {
    #[derive(Deserialize)]
    struct Index {
        agents: Vec<Value>,
    }
    let address = environment::variable("FROND_REGISTRY_URL").unwrap_or_else(|| ADDRESS.into());
    let attempt = format!("Cannot read the registry at {address}");
    let (mut response, mut bytes) = (get(&address).await.context(&attempt)?, Vec::new());
    while let Some(chunk) = response.chunk().await.context(&attempt)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_BYTES {
            return Err(Error::new(format!(
                "{attempt}: it is larger than {} MiB.",
                MAX_BYTES >> 20
            )));
        }
    }
    let Index { agents } = serde_json::from_slice(&bytes).context(&attempt)?;
    let read = |agent: &Value| {
        let listed = Listed::deserialize(agent);
        listed
            .inspect_err(|cause| tracing::warn!(%cause, "left out {} of the registry", agent["id"]))
            .ok()
    };
    Ok(agents.iter().filter_map(read).collect())
}

/// What is fetched decides which program runs, so plain HTTP is taken only from this machine.
pub(super) async fn get(address: &str) -> Result<Response> {
    let url = Url::parse(address).context("it is no web address")?;
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if !is_local && url.scheme() != "https" {
        return Err(Error::new("it does not use HTTPS."));
    }
    let client =
        client_for(address).https_only(!is_local).connect_timeout(SILENCE).read_timeout(SILENCE);
    let sent = client.build().context("HTTP cannot be set up")?.get(url).send().await;
    let response = sent.map_err(|cause| {
        Error::new("it cannot be reached. Check your network.").caused_by(cause)
    })?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status => Err(Error::new(format!("its server answered {status}."))),
    }
}
