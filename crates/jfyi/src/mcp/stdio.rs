//! Standard input and output for MCP. Tokio's own streams hand every read, write and flush to
//! another thread, which costs more than most tools do. A pipe or socket can be polled instead.

use std::io::Cursor;

use futures::stream;
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio_util::io::StreamReader;

use crate::base::coercion;

/// A longer line is passed on unchanged and in pieces, so that rmcp applies its own limit.
const MAX_LINE_BYTES: u64 = 8 << 20;

type Input = Box<dyn AsyncRead + Send + Unpin>;
type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// Must be called on a tokio runtime.
pub(crate) fn stdio() -> (Input, Output) {
    #[cfg(unix)]
    let (input, output) = (polled::input(), polled::output());
    #[cfg(not(unix))]
    let (input, output): (Option<Input>, Option<Output>) = (None, None);
    (
        with_normalized_lines(input.unwrap_or_else(|| Box::new(io::stdin()))),
        output.unwrap_or_else(|| Box::new(io::stdout())),
    )
}

fn with_normalized_lines(input: Input) -> Input {
    let lines = stream::try_unfold(BufReader::new(input), |mut input| async move {
        let mut line = Vec::new();
        (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await?;
        if let Some(normalized) = coercion::normalized(&line) {
            line = [&*normalized, b"\n"].concat();
        }
        io::Result::Ok((!line.is_empty()).then(|| (Cursor::new(line), input)))
    });
    Box::new(StreamReader::new(Box::pin(lines)))
}

/// Gives nothing for a file, which cannot be polled, or a terminal, which the shell would get back
/// in non-blocking mode.
#[cfg(unix)]
mod polled {
    use std::{
        fs::File,
        io::{stdin, stdout},
        os::{
            fd::{AsFd, OwnedFd},
            unix::{fs::FileTypeExt, net},
        },
    };

    use tokio::net::{UnixStream, unix::pipe};

    use super::{Input, Output};

    pub(super) fn input() -> Option<Input> {
        Some(match socket(stdin()) {
            Some(socket) => Box::new(socket),
            None => Box::new(pipe::Receiver::from_file(duplicate(stdin())?).ok()?),
        })
    }

    pub(super) fn output() -> Option<Output> {
        Some(match socket(stdout()) {
            Some(socket) => Box::new(socket),
            None => Box::new(pipe::Sender::from_file(duplicate(stdout())?).ok()?),
        })
    }

    /// Node gives its children sockets for pipes.
    fn socket(stream: impl AsFd) -> Option<UnixStream> {
        let is_socket = |file: &File| file.metadata().is_ok_and(|it| it.file_type().is_socket());
        let socket = net::UnixStream::from(OwnedFd::from(duplicate(stream).filter(is_socket)?));
        socket.set_nonblocking(true).ok()?;
        UnixStream::from_std(socket).ok()
    }

    fn duplicate(stream: impl AsFd) -> Option<File> {
        stream.as_fd().try_clone_to_owned().ok().map(File::from)
    }
}
