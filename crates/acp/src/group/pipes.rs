use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

pub(crate) type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);
