//! The warm-up that comes before every timed turn, by one rule for all entrants.
//!
//! It is on made-up instances, none of which is in the turn. A solver that is new to its thread solves an
//! easy one for each goal, and that is its set-up. A quick solver then wins back the caches on some that
//! are like those that it solved last.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::runner::Runner;
use crate::check::Attempt;
use crate::dataset::Random;
use crate::puzzle::{Board, Claim, Instance};

/// Solves that take longer than this warm their own caches.
const TIME: Duration = Duration::from_micros(500);
const MOST_WALKS: usize = 64;
const EASY: usize = 8;
/// A long path may be quick to find, where a random walk of its length would take days.
const MOST_MOVES: usize = 32;

/// A recipe for an instance.
#[derive(Clone, Copy)]
struct Walk {
    goal: Board,
    moves: usize,
}

/// One entrant's warm-ups on one thread.
pub struct WarmUp {
    /// No harder than the latest instances, so that they cannot take long.
    walks: Vec<Walk>,
    random: Random,
}

impl WarmUp {
    pub fn new(thread: usize) -> Self {
        Self { walks: Vec::new(), random: Random::new(u64::MAX, thread as u64) }
    }

    /// Warms a runner up for `timed`, and returns how much of that was set-up.
    pub fn before(&mut self, timed: &[Instance], runner: &dyn Runner, goals: &[Board]) -> Result<Duration> {
        let mut set_up = self.set_up(timed, runner, goals)?;
        let walks = std::mem::take(&mut self.walks);
        if !walks.is_empty() && !runner.needs_set_up(timed[0]) {
            runner.practise(&self.instances(&walks, timed), TIME)?;
            // A solver that has failed in practice is replaced, and the new one's start must not be timed.
            set_up += self.set_up(timed, runner, goals)?;
        }
        Ok(set_up)
    }

    fn set_up(&mut self, timed: &[Instance], runner: &dyn Runner, goals: &[Board]) -> Result<Duration> {
        if !runner.needs_set_up(timed[0]) {
            return Ok(Duration::ZERO);
        }
        let walks: Vec<_> = goals.iter().map(|&goal| Walk { goal, moves: EASY }).collect();
        let mut easy = self.instances(&walks, timed);
        easy.retain(|&instance| runner.admits(instance));
        let started = Instant::now();
        runner.practise(&easy, Duration::MAX)?;
        Ok(started.elapsed())
    }

    pub fn after(&mut self, timed: &[Instance], attempts: &[Attempt], batch: usize) {
        let walk = |(instance, attempt): (&Instance, &Attempt)| {
            let is_quick = Duration::from_nanos(attempt.time_ns) * (batch as u32) < TIME;
            let moves =
                attempt.outcome.claim().and_then(Claim::path).filter(|_| is_quick)?.len().min(MOST_MOVES);
            Some(Walk { goal: instance.goal(), moves })
        };
        self.walks = timed.iter().zip(attempts).rev().take(MOST_WALKS).filter_map(walk).collect();
    }

    fn instances(&mut self, walks: &[Walk], timed: &[Instance]) -> Vec<Instance> {
        let timed: HashSet<_> = timed.iter().collect();
        let instance = |&Walk { goal, moves }| {
            let tries = (0..4).map(|more| Instance::towards(goal, self.random.walk(goal, moves + more)));
            tries.into_iter().find(|instance| !timed.contains(instance))
        };
        walks.iter().filter_map(instance).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::check::Outcome;
    use crate::puzzle::Size;
    use crate::run::runner::Work;

    /// Breaks down in every practice, and is mended by a set-up.
    struct Frail(AtomicBool);

    impl Runner for Frail {
        fn admits(&self, _: Instance) -> bool {
            true
        }

        fn scope(&self) -> String {
            String::new()
        }

        fn needs_set_up(&self, _: Instance) -> bool {
            self.0.load(Relaxed)
        }

        fn attempt(&self, _: &[Instance], time: Duration) -> Result<Work> {
            self.0.store(time != Duration::MAX, Relaxed);
            Ok(Work::default())
        }
    }

    #[test]
    fn a_solver_that_fails_in_practice_is_set_up_before_it_is_timed() {
        let (goal, runner) = (Board::canonical_goal(Size::EIGHT, 0), Frail(false.into()));
        let mut warm_up = WarmUp { walks: vec![Walk { goal, moves: 9 }], ..WarmUp::new(0) };
        let timed = Random::new(1, 0).instance(goal);
        warm_up.before(&[timed], &runner, &[goal]).unwrap();
        assert!(!runner.needs_set_up(timed));
    }

    #[test]
    fn a_quick_long_path_leads_to_no_long_walk() {
        let instance = Random::new(1, 0).instance(Board::canonical_goal(Size::TWENTY_FOUR, 0));
        let outcome = Outcome::Answer(Claim::Path("dr".repeat(45).parse().unwrap()));
        let mut warm_up = WarmUp::new(0);
        warm_up.after(&[instance], &[Attempt { outcome, time_ns: 1, ..Attempt::UNSUPPORTED }], 1);
        assert_eq!(warm_up.walks.iter().map(|walk| walk.moves).collect::<Vec<_>>(), [32]);
    }
}
