//! The engine without a window: `frond serve`, and `frond attach`, which SSH runs.

use std::{
    io::{self, Read, Seek, Write},
    net::Shutdown,
    path::{Path, PathBuf},
    process::{Command as Process, Stdio},
    sync::Arc,
    thread,
    time::Instant,
};

use engine::{Engine, Home};
use model::{
    Command, Context, Error, Hello, Reply, Request, Result, SignInLink, WebCommand, WebOptions,
};
use tokio::sync::Notify;

use crate::{
    host::Owner,
    instance::{self, Instance, RETRY, TIMEOUT},
    link::CONTRACT,
    socket::{self, Connection},
    web::Views,
};

/// `frond attach` prints this and its contract once the engine is reached. A login script may print before it.
pub(crate) const ATTACHED: &str = "frond attached ";

/// How `frond serve` has begun.
pub struct Serving {
    pub link: Option<SignInLink>,
    /// Frond already ran on this data, so this process ends at once.
    pub by_another: bool,
    /// Web access was off until now.
    pub switched_on: bool,
    /// It was on with other options, and stays so.
    pub options_ignored: bool,
}

/// Runs until it is stopped or gets a signal. Without `web`, only the socket is served.
pub fn serve(
    home: &Home,
    programs: PathBuf,
    views: Views,
    web: Option<WebOptions>,
    begun: impl FnOnce(Serving) -> Result<()>,
) -> Result<()> {
    let instance = match Instance::take_or(home, Ok, |connection| Ok(Err(connection)))? {
        Ok(instance) => instance,
        Err(connection) => {
            instance::require_same_version(home)?;
            connection.send(&Hello::Connect)?;
            let ask = |command| {
                connection
                    .send(&Request { id: 0, command, answered: Vec::new() })
                    .and_then(|()| connection.answer())
            };
            return begun(begin(ask, web, true)?);
        }
    };
    let (engine, stopped) =
        (Arc::new(Engine::open(home.clone(), programs)?), Arc::new(Notify::new()));
    let stop = stopped.clone();
    let host = instance.host(engine, views, Owner::Server(Box::new(move || stop.notify_one())));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .context("Cannot wait for signals")?;
    let served = runtime.block_on(async { signals() }).context("Cannot wait for signals").and_then(
        |signal| {
            let _server = instance.listen(host.clone())?;
            begun(begin(|command| host.handle(None, command), web, false)?)?;
            runtime.block_on(async {
                tokio::select! { () = signal => {}, () = stopped.notified() => {} }
            });
            Ok(())
        },
    );
    host.close();
    served
}

fn begin(
    ask: impl Fn(Command) -> Result<Reply>,
    web: Option<WebOptions>,
    by_another: bool,
) -> Result<Serving> {
    let mut serving =
        Serving { link: None, by_another, switched_on: false, options_ignored: false };
    let Reply::WebAccess(now) = ask(Command::Web(WebCommand::WebAccess))? else {
        return Ok(serving);
    };
    let Some(options) = web else {
        return Ok(Serving { options_ignored: now.address.is_some(), ..serving });
    };
    if now.address.is_some() {
        serving.options_ignored = options != now.options && options != WebOptions::default();
    } else {
        ask(Command::Web(WebCommand::SetWebAccess { options: Some(options) }))?;
        serving.switched_on = true;
    }
    if let Reply::SignInLink(link) = ask(Command::Web(WebCommand::SignInLink))? {
        serving.link = Some(link);
    }
    Ok(serving)
}

/// The handlers are in place when this returns. A hang-up is left alone, so that `nohup` works.
#[cfg(unix)]
fn signals() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
fn signals() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

/// Returns once the server has ended.
pub fn stop(home: &Home) -> Result<()> {
    let connection = Connection::open(home)?;
    connection.set_timeout(TIMEOUT)?;
    connection.send(&Hello::Stop)?;
    connection.answer()?;
    Instance::take_or(home, drop, |_| Err(Error::new("It is still running.")))
}

/// Joins standard input and output to the engine, and starts one that outlasts this process if none runs.
pub fn attach(home: &Home, frond: &Path) -> Result<()> {
    if socket::connect(home).is_err() {
        start_detached(home, frond)?;
    }
    instance::require_same_version(home)?;
    let stream = socket::connect(home)?;
    let relay = || {
        writeln!(io::stdout(), "\n{ATTACHED}{}", *CONTRACT)?;
        let input = stream.try_clone()?;
        thread::spawn(move || {
            let _ended_either_way = copy(io::stdin(), &input);
            input.shutdown(Shutdown::Both)
        });
        copy(&stream, io::stdout())
    };
    relay().context("The connection to Frond ended")
}

/// `io::copy` would splice, which holds a lock on the pipe or the socket while it waits.
fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            length => to.write_all(&buffer[..length])?,
        }
    }
}

fn start_detached(home: &Home, frond: &Path) -> Result<()> {
    const ATTEMPT: &str = "Cannot start `frond serve`";
    let mut log = tempfile::tempfile().context(ATTEMPT)?;
    let mut command = Process::new(frond);
    command
        .args(["serve", "--no-web"])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log.try_clone().context(ATTEMPT)?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut child, deadline) = (command.spawn().context(ATTEMPT)?, Instant::now() + 2 * TIMEOUT);
    while socket::connect(home).is_err() {
        if child.try_wait().context(ATTEMPT)?.is_some_and(|it| !it.success())
            || Instant::now() > deadline
        {
            let said = log.rewind().and_then(|()| io::read_to_string(log)).context(ATTEMPT)?;
            return Err(Error::new(format!("{ATTEMPT}. {}", said.trim())));
        }
        thread::sleep(RETRY);
    }
    Ok(())
}
