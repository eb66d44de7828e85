//! A process with everything it starts, tied to Frond's life. The crate's only platform code.

mod members;
mod pipes;
#[cfg_attr(unix, path = "group/unix.rs")]
#[cfg_attr(windows, path = "group/windows.rs")]
mod platform;

pub(crate) use members::members;
pub(crate) use platform::{Group, signal_of};
