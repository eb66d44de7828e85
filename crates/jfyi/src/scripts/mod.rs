//! Runs an agent's Python script on an artifact, in a sandbox or with the user's consent.

mod interpreter;
mod job;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod output;
mod runner;
mod supervisor;
#[cfg(target_os = "linux")]
mod system_calls;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod unsupported;

#[cfg(target_os = "linux")]
use self::linux as platform;
#[cfg(target_os = "macos")]
use self::macos as platform;
pub(crate) use self::runner::{Options, SandboxStatus, Scripts, TIME_LIMIT};
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
use self::unsupported as platform;
