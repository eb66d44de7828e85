//! Waters the greenhouse's beds.

pub mod scheduler;

/// The serial line to the valve board.
pub trait Board {
    fn open(&mut self, valve: u8, now_ms: u64);
}

#[cfg(test)]
mod tests {
    use super::{scheduler::Scheduler, Board};

    /// Behaves as `firmware/valve.c` does.
    #[derive(Default)]
    struct FakeBoard {
        last_command: u64,
        opened: Vec<u8>,
    }

    impl Board for FakeBoard {
        fn open(&mut self, valve: u8, now_ms: u64) {
            if now_ms - self.last_command >= 40 {
                self.last_command = now_ms;
                self.opened.push(valve);
            }
        }
    }

    #[test]
    fn valves_due_together_all_open() {
        let (mut scheduler, mut board) = (Scheduler::default(), FakeBoard::default());
        scheduler.water(2);
        scheduler.water(3);
        for now_ms in (1000..1200).step_by(10) {
            scheduler.tick(&mut board, now_ms);
        }
        assert_eq!(board.opened, [2, 3]);
    }
}
