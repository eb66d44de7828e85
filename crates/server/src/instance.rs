//! One window for each data folder. A later `frond` hands its arguments to it over the socket.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use engine::{Engine, Home};
use model::{Context, Error, Hello, Launch, Result, ServerMessage};
use tempfile::TempDir;

use crate::{
    connection,
    socket::{Connection, UnixListener, UnixStream, address_file},
};

/// How long a later `frond` waits for the window's answer.
const TIMEOUT: Duration = Duration::from_secs(15);
const RETRY: Duration = Duration::from_millis(10);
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

impl Instance {
    /// Nothing if another process serves `home`, and has taken `launch`.
    pub fn claim(home: &Home, launch: &Launch) -> Result<Option<Self>> {
        let folder = home.folder("window")?;
        let attempt = format!("Cannot look for an open window in {}", folder.display());
        let lock = File::create(folder.join("lock")).context(&attempt)?;
        let deadline = Instant::now() + TIMEOUT;
        // The other window may still be opening. If it is closing, this process takes its place.
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    remove_stale_socket(home)?;
                    return Ok(Some(Self { home: home.clone(), _lock: lock }));
                }
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(cause)) => return Err(cause).context(attempt),
            }
            match hand_over(home, launch) {
                Ok(()) => return Ok(None),
                Err(cause) if Instant::now() > deadline => {
                    let message =
                        "Frond's window is open but does not answer. Close it and try again.";
                    return Err(Error::new(message).caused_by(cause));
                }
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    /// Lets other programs be clients of `engine`. `on_launch` gets the arguments of each later `frond`.
    pub fn serve(
        &self,
        engine: Arc<Engine>,
        on_launch: impl Fn(Launch) + Clone + Send + 'static,
    ) -> Result<Server> {
        const ATTEMPT: &str = "Cannot listen for other programs";
        let folder = private_folder().context(ATTEMPT)?;
        let path = folder.path().join(SOCKET);
        let listener = UnixListener::bind(&path).context(ATTEMPT)?;
        fs::write(address_file(&self.home)?, path.as_os_str().as_encoded_bytes())
            .context(ATTEMPT)?;
        let accept = move || {
            for stream in listener.incoming().take_while(|_| path.exists()) {
                let (engine, on_launch) = (engine.clone(), on_launch.clone());
                let spawned = stream.and_then(Connection::new).and_then(|connection| {
                    let serve =
                        move || connection::serve(&Arc::new(connection), &engine, &on_launch);
                    thread::Builder::new().name("connection".into()).spawn(serve)
                });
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

fn hand_over(home: &Home, launch: &Launch) -> Result<()> {
    let connection = Connection::open(home)?;
    connection.set_timeout(TIMEOUT)?;
    connection.send(&Hello::Launch(launch.clone()))?;
    let line = connection.receive()?.ok_or_else(|| Error::new("The window closed."))?;
    match serde_json::from_slice(&line).context("Cannot read the window's answer")? {
        ServerMessage::Failure { error, .. } => Err(error),
        _ => Ok(()),
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("frond-").tempdir()
}

/// A window that was killed leaves its socket behind.
fn remove_stale_socket(home: &Home) -> Result<()> {
    let address = address_file(home)?;
    let Ok(socket) = fs::read_to_string(&address) else { return Ok(()) };
    let socket = Path::new(&socket);
    // In a copy of a data folder, the address is that of the original's window.
    if let Some(folder) = socket.parent().filter(|_| socket.ends_with(SOCKET))
        && UnixStream::connect(socket).is_err()
    {
        let _removed_on_exit = fs::remove_file(socket).and_then(|()| fs::remove_dir(folder));
    }
    fs::remove_file(&address).context(format_args!("Cannot remove {}", address.display()))
}
