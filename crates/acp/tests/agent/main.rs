//! The crate against real processes that play a script.

#![cfg(test)]

mod fake;
mod handshake;
mod permissions;
#[cfg(unix)]
mod processes;
mod shims;
mod tools;
mod turns;
