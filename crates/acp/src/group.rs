//! A process with everything it starts, tied to Frond's life. The crate's only platform code.

mod members;
#[cfg_attr(unix, path = "group/unix.rs")]
#[cfg_attr(windows, path = "group/windows.rs")]
mod platform;

pub(crate) use members::members;
pub(crate) use platform::{Group, signal_of};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

pub(crate) type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);
