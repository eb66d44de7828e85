//! The Anthropic Messages API: the only place that text is sent off the machine.

mod budget;
mod client;
mod endpoint;

pub(crate) use self::client::Client;
