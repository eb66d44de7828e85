//! One engine serves each data folder. A later `frond` hands its arguments to its window, or becomes that window.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    sync::{Arc, Weak},
    thread,
    time::{Duration, Instant},
};

use engine::{Engine, Home};
use model::{Context, Error, ErrorCode, Hello, Launch, Result, ServerMessage};
use tempfile::TempDir;

use crate::{
    connection,
    host::{Host, Owner},
    link::{CONTRACT, Link},
    socket::{Connection, UnixListener, UnixStream, address_file},
    web::{Views, Web},
};

/// How long a later `frond` waits for an answer.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);
pub(crate) const RETRY: Duration = Duration::from_millis(10);
const SOCKET: &str = "socket";

/// The right to serve a data folder. It is a file lock, which the system frees however the process ends.
pub struct Instance {
    home: Home,
    _lock: File,
}

/// Takes new connections until it is dropped.
pub struct Server {
    folder: TempDir,
}

/// What a window that starts is to do.
pub enum Claim {
    /// Run the engine.
    Host(Instance),
    /// Use the engine that runs without a window.
    Attach,
    /// Nothing, because another window has taken its arguments.
    HandedOver,
}

impl Instance {
    pub fn claim(home: &Home, launch: &Launch) -> Result<Claim> {
        let claim = Self::take_or(home, Claim::Host, |connection| {
            connection.send(&Hello::Launch(launch.clone()))?;
            match connection.answer() {
                Err(error) if error.code == Some(ErrorCode::Missing) => Ok(Claim::Attach),
                answer => answer.map(|_| Claim::HandedOver),
            }
        })?;
        if matches!(claim, Claim::Attach) {
            require_same_version(home)?;
        }
        Ok(claim)
    }

    /// Takes the right, or else gets an answer from the process that has it.
    pub(crate) fn take_or<T>(
        home: &Home,
        taken: impl FnOnce(Self) -> T,
        ask: impl Fn(Connection) -> Result<T>,
    ) -> Result<T> {
        let folder = home.folder("window")?;
        let attempt = format!("Cannot look for a running Frond in {}", folder.display());
        let lock = File::create(folder.join("lock")).context(&attempt)?;
        let deadline = Instant::now() + TIMEOUT;
        // The other process may still be starting. If it is ending, this one takes its place.
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    remove_stale_socket(home)?;
                    return Ok(taken(Self { home: home.clone(), _lock: lock }));
                }
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(cause)) => return Err(cause).context(attempt),
            }
            match Connection::open(home)
                .and_then(|it| it.set_timeout(TIMEOUT).and_then(|()| ask(it)))
            {
                Ok(answer) => return Ok(answer),
                Err(cause) if Instant::now() > deadline => {
                    let message =
                        "Frond runs on this data but does not answer. Close it and try again.";
                    return Err(Error::new(message).caused_by(cause));
                }
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    /// A window's web access comes back as it was left.
    pub fn host(&self, engine: Arc<Engine>, views: Views, owner: Owner) -> Arc<Host> {
        let is_window = matches!(owner, Owner::Window(_));
        let host = Arc::new_cyclic(|host: &Weak<Host>| {
            let host = host.clone();
            let serve = move |link| host.upgrade().map_or(Ok(()), |it| connection::spawn(link, it));
            let web = Web::new(self.home.clone(), &engine, views, is_window, Arc::new(serve));
            Host::new(engine, web, owner)
        });
        host.web.restore().unwrap_or_else(|error| host.engine.report(&error));
        host
    }

    /// Lets other programs of the same user be clients.
    pub fn listen(&self, host: Arc<Host>) -> Result<Server> {
        const ATTEMPT: &str = "Cannot listen for other programs";
        let folder = private_folder().context(ATTEMPT)?;
        let path = folder.path().join(SOCKET);
        let listener = UnixListener::bind(&path).context(ATTEMPT)?;
        fs::write(address_file(&self.home)?, path.as_os_str().as_encoded_bytes())
            .context(ATTEMPT)?;
        let accept = move || {
            for stream in listener.incoming().take_while(|_| path.exists()) {
                let accepted = stream.and_then(Connection::accepted).context(ATTEMPT);
                let spawned = accepted.and_then(|it| connection::spawn(Arc::new(it), host.clone()));
                if let Err(error) = spawned {
                    tracing::warn!("cannot take a connection: {error}");
                    thread::sleep(RETRY);
                }
            }
        };
        thread::Builder::new().name("server".into()).spawn(accept).context(ATTEMPT)?;
        Ok(Server { folder })
    }
}

impl Drop for Server {
    /// Only a connection wakes the listening thread, which then sees that its socket has gone.
    fn drop(&mut self) {
        let (path, last) = (self.folder.path().join(SOCKET), self.folder.path().join("closed"));
        if let Err(error) = fs::rename(path, &last).and_then(|()| UnixStream::connect(last)) {
            tracing::warn!("cannot stop listening: {error}");
        }
    }
}

/// Fails if the engine that runs was started from another version of this program.
pub(crate) fn require_same_version(home: &Home) -> Result<()> {
    let connection = Connection::open(home)?;
    connection.set_timeout(TIMEOUT)?;
    connection
        .send(&Hello::Resume { client: format!("check-{}", std::process::id()), window: false })?;
    let welcome = connection.next_message();
    connection.close();
    match welcome? {
        ServerMessage::Welcome { contract, .. } if contract == *CONTRACT => Ok(()),
        _ => Err(Error::new(
            "Another version of Frond still runs on this data. Close its window, or run `frond serve --stop`, which ends its turns.",
        )),
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("frond-").tempdir()
}

/// A process that was killed leaves its socket behind.
fn remove_stale_socket(home: &Home) -> Result<()> {
    let address = address_file(home)?;
    let Ok(socket) = fs::read_to_string(&address) else { return Ok(()) };
    let socket = Path::new(&socket);
    // In a copy of a data folder, the address is that of the original's engine.
    if let Some(folder) = socket.parent().filter(|_| socket.ends_with(SOCKET))
        && UnixStream::connect(socket).is_err()
    {
        let _removed_on_exit = fs::remove_file(socket).and_then(|()| fs::remove_dir(folder));
    }
    fs::remove_file(&address).context(format_args!("Cannot remove {}", address.display()))
}
