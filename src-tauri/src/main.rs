//! The `frond` program: arguments, the window and its IPC. All product logic is in `engine`.

mod arguments;
mod closing;
mod export;
mod instance;
mod ipc;
mod logging;
mod notifications;
#[cfg(target_os = "linux")]
mod nvidia;
mod refusal;
#[cfg(target_os = "linux")]
mod scrolling;
mod size;
mod terminal;
mod window;

use std::{
    env,
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use engine::{Engine, Home};

use arguments::{Arguments, Subcommand};

fn main() -> ExitCode {
    let Arguments { subcommand, dir, agent } = Arguments::parse();
    // The other commands only read, and some run where Frond has no data.
    logging::start(matches!(subcommand, None | Some(Subcommand::Run(_))));

    let result = match subcommand {
        // Most likely a mistyped command. Without a terminal, the window says that there is no folder.
        None if let Some(dir) =
            dir.as_ref().filter(|dir| !dir.exists() && io::stderr().is_terminal()) =>
        {
            Err(anyhow!(
                "There is no folder or command {}. `frond --help` lists the commands.",
                dir.display()
            ))
        }
        None => {
            #[cfg(target_os = "linux")]
            nvidia::avoid_blank_window();
            window::open(dir, agent)
        }
        Some(Subcommand::Run(run)) => terminal::run(run),
        Some(Subcommand::Sessions { search, json }) => terminal::sessions(search.as_deref(), json),
        Some(Subcommand::Export { id, json }) => terminal::export(id, json),
        Some(Subcommand::Actions { file }) => terminal::actions(file),
        Some(Subcommand::Check { path, json }) => terminal::check(&path, json),
        Some(Subcommand::Doctor) => terminal::doctor(),
        Some(Subcommand::Completions { shell }) => terminal::completions(shell),
        Some(Subcommand::ScriptedAgent { script }) => {
            return engine::play_script(script.as_deref());
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // As in `frond export ID | head`: the reader has all that it wants.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::remark(&format!("frond: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn open_engine() -> Result<Engine> {
    Ok(Engine::open(Home::locate()?, programs()?)?)
}

/// The folder that holds `frond` and `jfyi`.
fn programs() -> Result<PathBuf> {
    let mut programs = env::current_exe().context("Cannot find Frond's own program")?;
    programs.pop();
    Ok(programs)
}
