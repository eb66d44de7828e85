//! Routes each command of a client to the part that carries it out.

mod agents;
mod cards;
mod changes;
mod corrections;
mod enforcement;
mod files;
mod forks;
mod git;
mod history;
mod hooks;
mod projects;
mod reading;
mod reply;
mod rule_files;
mod rules;
mod sessions;
mod shell;
mod turns;
mod window;

use model::{Command, Error, Reply, Result};

use crate::{engine::Engine, feed::View, session::create::Starter};

pub(crate) fn handle(
    engine: &Engine,
    view: Option<&View>,
    starter: &Starter,
    command: Command,
) -> Result<Reply> {
    let view = view.ok_or_else(|| Error::new("There is no view to change. Connect first."));
    match command {
        Command::Agent(command) => agents::handle(engine, command),
        Command::Session(command) => sessions::handle(engine, starter, command),
        Command::Turn(command) => turns::handle(engine, command),
        Command::Reading(command) => reading::handle(engine, view, command),
        Command::Card(command) => cards::handle(engine, command),
        Command::Change(command) => changes::handle(engine, command),
        Command::Git(command) => git::handle(engine, command),
        Command::Fork(command) => forks::handle(engine, command),
        Command::Shell(command) => shell::handle(engine, command),
        Command::Correction(command) => corrections::handle(engine, command),
        Command::Enforcement(command) => enforcement::handle(engine, command),
        Command::Hook(command) => hooks::handle(engine, command),
        Command::History(command) => history::handle(engine, command),
        Command::Project(command) => projects::handle(engine, command),
        Command::Rule(command) => rules::handle(engine, command),
        Command::RuleFile(command) => rule_files::handle(engine, command),
        Command::File(command) => files::handle(engine, command),
        Command::Web(_) => Err(Error::new("Only the window and `frond serve` offer web access.")),
        Command::Window(command) => window::handle(engine, view, command),
    }
}
