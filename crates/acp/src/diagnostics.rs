use std::collections::VecDeque;

use parking_lot::Mutex;

pub(crate) const LINE_LIMIT: usize = 2000;
const LINES_KEPT: usize = 30;

/// The last lines that an agent printed beside the protocol. The two pipes are kept apart, so that
/// a flood on one does not push out the other.
#[derive(Default)]
pub(crate) struct Diagnostics {
    stdout: Mutex<VecDeque<String>>,
    stderr: Mutex<VecDeque<String>>,
}

impl Diagnostics {
    pub(crate) fn stdout(&self, line: &str) {
        keep(&self.stdout, "stdout", line);
    }

    pub(crate) fn stderr(&self, line: &str) {
        keep(&self.stderr, "stderr", line);
    }

    pub(crate) fn text(&self) -> String {
        let (stdout, stderr) = (self.stdout.lock(), self.stderr.lock());
        stdout.iter().chain(&*stderr).map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

fn keep(lines: &Mutex<VecDeque<String>>, pipe: &str, line: &str) {
    let line = line[..line.floor_char_boundary(LINE_LIMIT)].trim_end();
    if line.is_empty() {
        return;
    }
    tracing::debug!(pipe, line, "an agent printed");
    let mut lines = lines.lock();
    if lines.len() == LINES_KEPT {
        lines.pop_front();
    }
    lines.push_back(line.to_owned());
}
