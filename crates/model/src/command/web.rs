use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Who can reach the engine from a browser. The program that serves the engine answers these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum WebCommand {
    WebAccess,
    /// Without `options`, it is switched off, which ends every browser's connection.
    SetWebAccess {
        options: Option<WebOptions>,
    },
    SignInLink,
    /// Signs it out, and ends its connections.
    RevokeDevice {
        device: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct WebOptions {
    pub host: String,
    /// With 0, any that is free.
    pub port: u16,
    /// The files of a TLS certificate and its key, as PEM.
    pub cert: Option<String>,
    pub key: Option<String>,
    /// The address of a proxy in front.
    pub public_url: Option<String>,
}

impl Default for WebOptions {
    fn default() -> Self {
        Self { host: "127.0.0.1".into(), port: 7437, cert: None, key: None, public_url: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WebAccess {
    /// Where browsers reach it, while it is on.
    pub address: Option<String>,
    /// Those in use, or else the last ones.
    pub options: WebOptions,
    pub devices: Vec<Device>,
}

/// A browser that has signed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Device {
    pub id: String,
    pub name: String,
    #[ts(type = "string")]
    pub seen_at: Timestamp,
    pub connected: bool,
}

/// It signs one browser in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SignInLink {
    pub url: String,
    pub minutes: u32,
    /// The rows of its QR code, with `#` for a dark square.
    pub code: Vec<String>,
}
