//! Timing solves, some of which take less time than reading the clock.

use std::time::{Duration, Instant};

/// A solve is too short to time alone if it takes less than this many readings of the clock.
const SHORT: u32 = 40;
const LONGEST_BLOCK: usize = 256;

/// What one reading of the clock adds to a time.
pub fn cost() -> Duration {
    const READINGS: u32 = 200;
    let sample = |_| {
        let started = Instant::now();
        (0..READINGS).fold(started, |_, _| std::hint::black_box(Instant::now())).duration_since(started)
            / READINGS
    };
    (0..9).map(sample).min().unwrap_or_default()
}

/// Times one solver's solves. While they stay short, it times ever longer blocks of them, and gives
/// each solve its block's mean.
#[derive(Clone)]
pub struct Timer {
    cost: Duration,
    /// How many short solves there have been in a row, and how long the latest took.
    streak: usize,
    usual: Duration,
}

impl Timer {
    pub fn new(cost: Duration) -> Self {
        Self { cost, streak: 0, usual: Duration::ZERO }
    }

    /// Calls `solve` for `0..count`, and returns the times in nanoseconds, never 0. `solve` says whether it did real
    /// work, which ends a block so that a hard instance does not share its time with easy ones.
    #[inline]
    pub fn time(
        &mut self,
        count: usize,
        mut now: impl FnMut() -> Instant,
        mut solve: impl FnMut(usize) -> bool,
    ) -> Vec<u64> {
        let mut times = Vec::with_capacity(count);
        while times.len() < count {
            let block = times.len()..count.min(times.len() + (self.streak / 4).clamp(1, LONGEST_BLOCK));
            let started = now();
            let worked_at = block.clone().position(&mut solve);
            let mut elapsed = (now() - started).saturating_sub(self.cost);
            let mut sharing = block.len();
            if let Some(easy) = worked_at {
                times.resize(times.len() + easy, self.usual.as_nanos() as u64);
                (elapsed, sharing) =
                    (elapsed.saturating_sub(self.usual * easy as u32).max(elapsed / (easy as u32 + 1)), 1);
            }
            self.usual = (elapsed / sharing as u32).max(Duration::from_nanos(1));
            times.resize(times.len() + sharing, self.usual.as_nanos() as u64);
            self.streak = if self.usual < SHORT * self.cost { self.streak + sharing } else { 0 };
        }
        times
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Times solves of these lengths on a clock that takes 25 ns to read, and counts the readings.
    fn time(solves: &[u64]) -> (Vec<u64>, usize) {
        let (clock, readings) = (Cell::new(Instant::now()), Cell::new(0));
        let pass = |nanos| clock.replace(clock.get() + Duration::from_nanos(nanos));
        let now = || {
            readings.set(readings.get() + 1);
            pass(25)
        };
        let solve = |index: usize| {
            pass(solves[index]);
            solves[index] > 1000
        };
        (Timer::new(Duration::from_nanos(25)).time(solves.len(), now, solve), readings.get())
    }

    #[test]
    fn long_solves_are_timed_alone_without_the_clocks_cost() {
        assert_eq!(time(&[5000, 7000, 9000]), (vec![5000, 7000, 9000], 6));
    }

    #[test]
    fn no_time_is_zero() {
        let mut solves = vec![0; 100];
        solves[90] = 5000;
        assert_eq!(time(&solves).0.into_iter().min(), Some(1));
    }

    #[test]
    fn short_solves_are_timed_in_blocks_that_a_hard_one_does_not_spoil() {
        let mut solves = vec![60; 10_000];
        solves[7777] = 1_000_000;
        let (times, readings) = time(&solves);
        assert_eq!(times, solves);
        assert!(readings < 300, "{readings}");
    }
}
