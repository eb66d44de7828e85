//! An engine on another machine, through the user's own `ssh`.

use std::{
    fs::File,
    io::{self, BufReader, Seek, Write},
    process::{Child, ChildStdin, ChildStdout, Stdio},
    sync::Arc,
};

use model::{Context, Error, Result};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;

use crate::{
    link::{self, CONTRACT, Link, MAX_ANSWER_MIB},
    serve::ATTACHED,
};

/// A shell that SSH starts often lacks the folders that `cargo install` and users put programs in.
/// Frond's releases before `attach` refuse its flag, with the code 2.
const ATTACH: &str =
    r#"sh -c 'PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin"; exec frond attach --stdio'"#;
/// With these, a link that has died in silence is given up after 15 seconds.
const OPTIONS: [&str; 4] =
    ["ServerAliveInterval=5", "ServerAliveCountMax=3", "ConnectTimeout=15", "RemoteCommand=none"];
const INSTALL: &str = "Install the same version there. `cargo install --locked --no-default-features --git URL frond` needs no GTK.";

/// What `ssh://[USER@]HOST[:PORT]/DIR` names.
#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    /// As `ssh` takes it, with the user.
    pub host: String,
    port: Option<u16>,
    pub dir: Option<String>,
}

struct Session {
    child: Mutex<Child>,
    input: Mutex<ChildStdin>,
    output: Mutex<BufReader<ChildStdout>>,
}

impl Remote {
    /// Nothing if `address` is not meant as one. `/~/` begins a folder in the home over there.
    pub fn parse(address: &str) -> Option<Result<Self>> {
        let rest = address
            .get(..6)
            .filter(|it| it.eq_ignore_ascii_case("ssh://"))
            .map(|_| &address[6..])?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, Some(port).filter(|it| !it.is_empty())),
            None => (authority, None),
        };
        let is_name = |it: &str| {
            !it.is_empty()
                && !it.starts_with('-')
                && it.chars().all(|it| it.is_alphanumeric() || "._-+:[]".contains(it))
        };
        let (Ok(port), true) = (port.map(str::parse).transpose(), host.split('@').all(is_name))
        else {
            return Some(Err(Error::new(format!(
                "{address} is not of the form ssh://[USER@]HOST[:PORT]/DIR."
            ))));
        };
        let path = percent_decode_str(path).decode_utf8_lossy();
        let dir =
            path.strip_prefix('/').filter(|it| *it == "~" || it.starts_with("~/")).unwrap_or(&path);
        Some(Ok(Self {
            host: host.replace(['[', ']'], ""),
            port,
            dir: (!matches!(dir, "" | "/")).then(|| dir.into()),
        }))
    }

    /// Blocks until the engine there is reached. `ssh` may ask its questions in the terminal meanwhile.
    pub fn connect(&self) -> Result<Arc<dyn Link>> {
        const ATTEMPT: &str = "Cannot run ssh";
        let log = tempfile::tempfile().context(ATTEMPT)?;
        let mut command = model::background_command("ssh");
        command.arg("-T").args(OPTIONS.iter().flat_map(|option| ["-o", option]));
        command.args(self.port.map(|port| format!("-p{port}"))).args(["--", &self.host, ATTACH]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.try_clone().context(ATTEMPT)?);
        let mut child = command.spawn().context(ATTEMPT)?;
        let (input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or("it has no pipes")
            .context(ATTEMPT)?;
        let session = Session {
            child: child.into(),
            input: input.into(),
            output: BufReader::new(output).into(),
        };
        while let Some(line) = session.receive()? {
            match String::from_utf8_lossy(&line).trim().strip_prefix(ATTACHED) {
                Some(contract) if contract == *CONTRACT => return Ok(Arc::new(session)),
                Some(other) => {
                    return Err(Error::new(format!(
                        "{} has Frond {other}, and this is {}. {INSTALL}",
                        self.host, *CONTRACT
                    )));
                }
                None => {}
            }
        }
        let code = session.child.lock().wait().context(ATTEMPT)?.code();
        Err(self.explain(code, log))
    }

    fn explain(&self, code: Option<i32>, mut log: File) -> Error {
        let said =
            log.rewind().and_then(|()| io::read_to_string(log)).unwrap_or_else(|it| it.to_string());
        let (host, said) = (&self.host, said.trim());
        Error::new(match code {
            Some(127) => format!(
                "There is no `frond` on the PATH of {host}, nor in ~/.cargo/bin or ~/.local/bin. {INSTALL}"
            ),
            Some(2) => {
                format!("{host} has an older Frond, which cannot be reached over SSH. {INSTALL}")
            }
            Some(255) | None => format!("ssh could not connect to {host}. {said}"),
            Some(_) => format!("Frond did not start on {host}. {said}"),
        })
    }
}

impl Link for Session {
    fn send_text(&self, message: &str) -> Result<()> {
        self.input
            .lock()
            .write_all(format!("{message}\n").as_bytes())
            .context("Cannot send through ssh")
    }

    fn receive(&self) -> Result<Option<Vec<u8>>> {
        link::read_line(&mut *self.output.lock(), MAX_ANSWER_MIB)
    }

    fn close(&self) {
        let mut child = self.child.lock();
        let _already_ended = child.kill().and_then(|()| child.wait());
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_users_type_it_and_never_as_an_option() {
        let read = |address| {
            Remote::parse(address)
                .map(|it| it.ok().map(|it| format!("{} {:?} {:?}", it.host, it.port, it.dir)))
        };
        for (address, wanted) in [
            ("ssh://barn", "barn None None"),
            ("SSH://me@barn:22/srv/my%20app", r#"me@barn Some(22) Some("/srv/my app")"#),
            ("ssh://barn:/~/code", r#"barn None Some("~/code")"#),
            ("ssh://[::1]/a b", r#"::1 None Some("/a b")"#),
        ] {
            assert_eq!(read(address), Some(Some(wanted.into())));
        }
        for address in
            ["ssh://", "ssh://-oProxyCommand=x/a", "ssh://me@-x", "ssh://barn:code", "ssh://a`b`/"]
        {
            assert_eq!(read(address), Some(None), "{address}");
        }
        assert_eq!(read("code/ssh"), None);
    }
}
