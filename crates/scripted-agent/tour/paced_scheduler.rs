use std::collections::VecDeque;

use crate::Board;

/// The board drops commands less than 40 ms apart.
const GAP_MS: u64 = 50;

#[derive(Default)]
pub struct Scheduler {
    due: VecDeque<u8>,
    quiet_until_ms: u64,
}

impl Scheduler {
    pub fn water(&mut self, valve: u8) {
        self.due.push_back(valve);
    }

    /// Runs every 10 ms.
    pub fn tick(&mut self, board: &mut impl Board, now_ms: u64) {
        if now_ms < self.quiet_until_ms {
            return;
        }
        if let Some(valve) = self.due.pop_front() {
            board.open(valve, now_ms);
            self.quiet_until_ms = now_ms + GAP_MS;
        }
    }
}
