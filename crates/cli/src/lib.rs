//! The `frond` command line: arguments and terminal output. It needs neither GTK nor a display.

mod arguments;
mod commands;
mod hooks;
mod import;
mod logging;
mod output;
mod programs;
mod rules;
mod serve;

use std::{
    env,
    error::Error as _,
    io::{self, IsTerminal},
    path::{self, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use model::{Context, Error, Launch, Result};
use server::{Remote, Views};

use arguments::{Arguments, Subcommand};
pub use programs::{folder as programs_folder, start_window as start_window_program};

/// Runs the subcommand in the process's arguments, or `open_window` if there is none.
pub fn main(open_window: fn(Launch) -> Result<()>, views: Views) -> ExitCode {
    let Arguments { subcommand, dir, agent } = Arguments::parse();
    // The other commands only read, and some run where Frond has no data.
    logging::start(matches!(subcommand, None | Some(Subcommand::Run(_) | Subcommand::Serve(_))));

    let result = match subcommand {
        None => launch(dir, agent).and_then(open_window),
        Some(Subcommand::Run(run)) => commands::run(run),
        Some(Subcommand::Serve(arguments)) => serve::run(arguments, views),
        Some(Subcommand::Attach { .. }) => serve::attach(),
        Some(Subcommand::Sessions { search, json }) => commands::sessions(search.as_deref(), json),
        Some(Subcommand::Import { paths, json }) => import::run(&paths, json),
        Some(Subcommand::Export { id, json }) => commands::export(id, json),
        Some(Subcommand::Actions { file }) => commands::actions(file),
        Some(Subcommand::Check { path, json }) => commands::check(&path, json),
        Some(Subcommand::Rules(arguments)) => rules::run(arguments),
        Some(Subcommand::Hooks(command)) => hooks::run(command),
        Some(Subcommand::Hook { agent, home }) => hooks::answer(&agent, home.as_deref()),
        Some(Subcommand::Doctor) => commands::doctor(),
        Some(Subcommand::Completions { shell }) => commands::completions(shell),
        Some(Subcommand::ScriptedAgent { script }) => {
            return engine::play_script(script.as_deref());
        }
    };
    match result {
        Err(error) if !is_broken_pipe(&error) => {
            output::log(&format!("frond: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn launch(dir: Option<PathBuf>, agent: Option<String>) -> Result<Launch> {
    let remote = dir.as_ref().and_then(|it| Remote::parse(it.to_str()?)).transpose()?;
    // This is most likely a mistyped command. Without a terminal, the window reports the missing folder.
    if let Some(dir) =
        dir.as_ref().filter(|dir| remote.is_none() && !dir.exists() && io::stderr().is_terminal())
    {
        return Err(Error::new(format!(
            "There is no folder or command {}. `frond --help` lists the commands.",
            dir.display()
        )));
    }
    let is_set = |name| env::var_os(name).is_some_and(|it| !it.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(Error::new(
            "There is no display to open the window on. `frond serve` and `frond run` work without one.",
        ));
    }
    let dir = dir
        .map(|it| if remote.is_some() { Ok(it) } else { path::absolute(it) })
        .transpose()
        .context("Cannot use that folder")?;
    Ok(Launch { dir: dir.map(|dir| dir.display().to_string()), agent })
}

/// In `frond export ID | head` the reader has all that it wants, so that is no failure.
fn is_broken_pipe(error: &Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    error.message.starts_with(output::CANNOT_PRINT)
        && cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
