use std::collections::VecDeque;

use crate::Board;

#[derive(Default)]
pub struct Scheduler {
    due: VecDeque<u8>,
}

impl Scheduler {
    pub fn water(&mut self, valve: u8) {
        self.due.push_back(valve);
    }

    /// Runs every 10 ms.
    pub fn tick(&mut self, board: &mut impl Board, now_ms: u64) {
        while let Some(valve) = self.due.pop_front() {
            board.open(valve, now_ms);
        }
    }
}
