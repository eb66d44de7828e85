//! A real ACP agent that plays a script: Frond's built-in tour, and the agent of its tests.
//! `README.md` describes the script format.
//!
//! It meets Frond only over ACP and MCP, as any agent does, and imports none of Frond's crates.
//! It writes its JSON-RPC lines itself, because a script must be able to break the protocol.

mod agent;
mod calls;
mod hook;
mod mcp;
mod prompt;
mod script;
mod session;
mod tour;
mod turn;
mod values;
mod wire;

use std::path::Path;
use std::process::ExitCode;

use script::Script;
pub use tour::{TOUR_OPENING, create_sample_project};

/// Plays `script`, or the tour, on standard input and output until the client closes the input.
/// It starts an async runtime, so it must be called outside of one.
pub fn play(script: Option<&Path>) -> ExitCode {
    match run(script) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("scripted-agent: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(script: Option<&Path>) -> anyhow::Result<()> {
    let script = script.map_or_else(tour::script, Script::read)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let served = runtime.block_on(agent::serve(script));
    // A turn may be blocked writing to a client that has stopped reading.
    runtime.shutdown_background();
    served
}
