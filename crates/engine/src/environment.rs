//! The variables that Frond's child processes get. A window that was started from a desktop icon
//! lacks those of the user's shell, and Node is often known only there.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsStr,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::{LazyLock, OnceLock},
    thread,
    time::Duration,
};

use acp::Program;
use git::Git;
use model::{Context, Error, Result};
use tokio::{runtime, time::timeout};

/// Sets the variables apart from whatever the shell's files print.
const BEGIN: &str = "<frond-environment>";
const END: &str = "</frond-environment>";
const DEADLINE: Duration = Duration::from_secs(5);
/// These describe the shell that was asked, not the user's set-up.
const SHELL_STATE: [&str; 5] = ["_", "OLDPWD", "PWD", "SHLVL", "TERM"];

type Variables = BTreeMap<String, String>;

/// The login shell is asked once for the whole process.
static LOGIN: OnceLock<Result<Variables>> = OnceLock::new();

/// The window switches this off for its own page. Agents that run on Bun have the same script engine.
static RESTORED: LazyLock<Variables> = LazyLock::new(|| {
    let name = "JSC_useGenerationalGC";
    let is_off = env::var_os(name).is_some_and(|it| it == "false");
    is_off.then(|| (name.into(), "true".into())).into_iter().collect()
});

/// Runs git as the user's shell would. Its first command waits for the login shell.
pub(crate) const GIT: Git =
    Git::with_variables(|| added().map(|(name, value)| (name.clone(), value.clone())).collect());

/// Keeps the login shell from being asked, because whoever runs a subcommand has chosen its variables.
pub(crate) fn skip_login_shell() {
    LOGIN.get_or_init(|| Ok(Variables::new()));
}

/// What to add to Frond's own variables. The first call waits for the shell.
pub(crate) fn added() -> impl Iterator<Item = (&'static String, &'static String)> {
    LOGIN.get_or_init(read_login).iter().flatten().chain(&*RESTORED)
}

pub(crate) fn problem() -> Option<String> {
    let error = LOGIN.get_or_init(read_login).as_ref().err()?;
    Some(format!(
        "{error} Programs and variables that only your shell knows are missing. Mend its start-up files, or start Frond from a terminal."
    ))
}

pub(crate) fn variable(name: &str) -> Option<String> {
    let added = added().find(|(added, _)| *added == name);
    added.map(|(_, value)| value.clone()).or_else(|| env::var(name).ok())
}

pub(crate) fn find(command: &str) -> Result<PathBuf> {
    acp::find_program(command, variable("PATH").as_deref().map(OsStr::new))
}

pub(crate) fn program(name: &str, command: String, args: Vec<String>, dir: &Path) -> Program {
    let env = added().map(|(name, value)| (name.clone(), value.clone())).collect();
    Program { name: name.into(), command, args, env, dir: dir.into() }
}

fn read_login() -> Result<Variables> {
    // A desktop session that was itself started on a console hands down `TERM=linux`.
    let has_terminal = io::stdin().is_terminal()
        || env::var("TERM").is_ok_and(|term| !matches!(&*term, "" | "dumb" | "linux"));
    let Some(shell) = env::var("SHELL").ok().filter(|_| cfg!(unix) && !has_terminal) else {
        return Ok(Variables::new());
    };
    // It runs on a thread of its own, since the caller may be inside a runtime.
    let asked = thread::spawn(move || ask(&shell)).join();
    let printed = asked.map_err(|_| Error::new("Frond failed to ask your login shell."))??;
    let mut variables = parse(&String::from_utf8_lossy(&printed));
    if let Some(path) = variables.get_mut("PATH") {
        *path = merged_path(&env::var("PATH").unwrap_or_default(), path);
    }
    Ok(variables)
}

fn ask(shell: &str) -> Result<Vec<u8>> {
    let script = format!("printf '{BEGIN}'; /usr/bin/env -0; printf '{END}'");
    let program = Program {
        name: format!("Your login shell, {shell},"),
        command: shell.into(),
        args: ["-l", "-i", "-c", &script].map(Into::into).into(),
        env: Vec::new(),
        dir: env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| "/".into()),
    };
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("Cannot ask your login shell")?.block_on(async {
        timeout(DEADLINE, acp::read_until(program, END.as_bytes())).await.map_err(|_| {
            Error::new(format!(
                "Your login shell, {shell}, did not answer within {} seconds.",
                DEADLINE.as_secs()
            ))
        })?
    })
}

fn parse(printed: &str) -> Variables {
    let listed = printed.split_once(BEGIN).map_or("", |(_, listed)| listed);
    listed
        .split('\0')
        .filter_map(|variable| variable.split_once('='))
        .filter(|(name, _)| !name.is_empty() && !SHELL_STATE.contains(name))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// The shell's order is kept, so that its Node wins over the system's. Folders that it dropped were
/// given to Frond on purpose, and come first.
fn merged_path(own: &str, login: &str) -> String {
    let dropped = own.split(':').filter(|folder| !login.split(':').any(|kept| kept == *folder));
    dropped
        .chain(login.split(':'))
        .filter(|folder| !folder.is_empty())
        .collect::<Vec<_>>()
        .join(":")
}
