use model::{HookCommand, Reply, Result};

use super::reply::done;
use crate::{agents::hooks, engine::Engine, terminal::TerminalHooks};

pub(super) fn handle(Engine { cx, agents, .. }: &Engine, command: HookCommand) -> Result<Reply> {
    let terminal = || TerminalHooks::new(&cx.home, &agents.own_program("frond"), &[]);
    match command {
        HookCommand::Enforcement => hooks::enforcement(&cx.store, agents).map(Reply::Enforcement),
        HookCommand::TerminalHooks => Ok(Reply::TerminalHooks(terminal()?.list())),
        HookCommand::SetTerminalHooks { installed } => done(terminal()?.set(installed)),
    }
}
