use std::collections::VecDeque;

use parking_lot::Mutex;

pub(crate) const LINE_LIMIT: usize = 2000;
const LINES_KEPT: usize = 300;
/// How many lines of each pipe go into the message about an exit.
const LAST_LINES: usize = 30;

/// The last lines that an agent printed beside the protocol. The two pipes are kept apart, so that
/// a flood on one does not push out the other. They are never logged, as they may hold a key.
#[derive(Default)]
pub struct Diagnostics {
    stdout: Mutex<VecDeque<String>>,
    stderr: Mutex<VecDeque<String>>,
}

impl Diagnostics {
    pub(crate) fn stdout(&self, line: &str) {
        keep(&self.stdout, line);
    }

    pub(crate) fn stderr(&self, line: &str) {
        keep(&self.stderr, line);
    }

    pub fn stray_lines(&self) -> Vec<String> {
        self.stdout.lock().iter().cloned().collect()
    }

    pub fn stderr_lines(&self) -> Vec<String> {
        self.stderr.lock().iter().cloned().collect()
    }

    pub(crate) fn text(&self) -> String {
        let last = |mut lines: Vec<String>| lines.split_off(lines.len().saturating_sub(LAST_LINES));
        [last(self.stray_lines()), last(self.stderr_lines())].concat().join("\n")
    }
}

fn keep(lines: &Mutex<VecDeque<String>>, line: &str) {
    let line = line[..line.floor_char_boundary(LINE_LIMIT)].trim_end();
    if line.is_empty() {
        return;
    }
    let mut lines = lines.lock();
    if lines.len() == LINES_KEPT {
        lines.pop_front();
    }
    lines.push_back(line.to_owned());
}
