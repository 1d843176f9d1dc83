//! How a row's time is taken. The rule is the same for every algorithm and program.
//!
//! 1. **Set-up.** Before a solver is first timed on a goal, it solves an easy instance with that goal. Starting up
//!    and building tables fall there, and are shown apart. A solver that had to be replaced is set up again.
//! 2. **Warm-up.** Entrants take turns of a few milliseconds. Before each turn a quick one fills the caches again, on
//!    instances like those that it solved last. Both steps use made-up instances that are not in the datasets.
//! 3. **One attempt.** An algorithm's time is that of one call of [`time`], in `in_process.rs`. A `lines` program's runs
//!    from writing the line to seeing the answer, and in a judge's format it is an equal share of the whole process:
//!    `program/supervisor.rs` reads that clock. A program's answer gets no time if its process could not be set up.
//! 4. **Passes.** A chunk of instances is attempted `repeats` times, in separate passes, and an answer has the [`median`].
//!    A limit or a crash has the time of the pass in which it came.
//!    No process gets an instance twice, since it may remember the answer.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Entrant;
use crate::check::{Attempt, Outcome, Verdict};
use crate::dataset::Random;
use crate::program::CannotStart;
use crate::puzzle::{Board, Claim, Instance};
use crate::runner::{Purpose, Runner, Work};
use crate::search::{Counters, Goals};

/// How long a thread stays with one entrant. Turns are short, so that drift hits all alike.
pub const TURN: Duration = Duration::from_millis(4);
/// How long a warm-up lasts. Solves that take longer than this warm their own caches.
const WARM_UP: Duration = Duration::from_micros(500);
const MOST_WARM_UPS: usize = 64;
/// A long path may be quick to find, where a random walk of its length would take days.
const MOST_WARM_UP_MOVES: usize = 32;
const SET_UP_MOVES: usize = 8;

#[derive(Clone, Copy)]
pub enum Policy<'a> {
    /// Times matter. `is_in_datasets` is true of all their instances, and perhaps of some others.
    Timing { repeats: usize, is_in_datasets: &'a (dyn Fn(Instance) -> bool + Sync) },
    /// Only answers matter. The first solve that is cut off ends the work, so a hang is paid for only once.
    Checking,
}

impl Policy<'_> {
    pub fn is_timing(self) -> bool {
        matches!(self, Self::Timing { .. })
    }

    pub fn repeats(self) -> usize {
        if let Self::Timing { repeats, .. } = self { repeats } else { 1 }
    }

    /// How long a chunk's first pass should take. Passes must be far enough apart for a branch predictor to
    /// forget, and worth a program's set-up. Where there is only one, failures should be seen soon.
    pub fn pass_length(self, longest_set_up: Duration) -> Duration {
        if self.is_timing() {
            Duration::from_secs(1).max(5 * longest_set_up)
        } else {
            Duration::from_millis(20)
        }
    }
}

/// What reading the clock adds to a time.
pub static CLOCK_COST: LazyLock<Duration> = LazyLock::new(|| {
    const READINGS: u32 = 200;
    let sample = |_| (0..READINGS).map(|_| Instant::now().elapsed()).sum::<Duration>() / READINGS;
    (0..9).map(sample).min().unwrap_or_default()
});

/// Times one call. Only the clock's cost is taken off.
#[inline]
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let cost = *CLOCK_COST;
    let started = Instant::now();
    let result = work();
    (result, started.elapsed().saturating_sub(cost).max(Duration::from_nanos(1)))
}

/// A row's time, from those of its passes.
#[inline]
pub fn median(times: &mut [u64]) -> Option<u64> {
    times.sort_unstable();
    let upper = *times.get(times.len() / 2)?;
    Some(times[(times.len() - 1) / 2].midpoint(upper))
}

/// Orders a pass after the first by the work that each item took.
///
/// An easy instance takes longer in the caches that a hard one leaves, so like goes with like. The direction
/// alternates and equals are shuffled, or the same instances would always pay for a solver's growing buffers.
pub fn order_pass<T>(items: &mut [T], pass: usize, random: &mut Random, counters: impl Fn(&T) -> Counters) {
    let magnitude = |item: &T| {
        let Counters { expanded, generated, .. } = counters(item);
        expanded.max(generated).checked_ilog2()
    };
    random.shuffle(items);
    items.sort_by_key(magnitude);
    if pass.is_multiple_of(2) {
        items.reverse();
    }
}

/// Takes one entrant's turns on one thread.
pub struct Timer<'a> {
    entrant: &'a Entrant,
    runner: Box<dyn Runner + 'a>,
    policy: Policy<'a>,
    random: Random,
    /// Recipes for the next warm-up. They are no harder than the latest instances, so that they cannot take long.
    walks: Vec<Walk>,
    /// The goals that it has been set up for, and how long that took the first time, for all of them together.
    goals: Vec<Goals>,
    pub first_set_ups: Duration,
    /// All the time that has gone on getting ready.
    pub untimed: Duration,
}

#[derive(Clone, Copy)]
struct Walk {
    goal: Board,
    moves: usize,
}

impl<'a> Timer<'a> {
    /// Nothing for a file of answers, whose times are as it reports them.
    pub fn new(entrant: &'a Entrant, policy: Policy<'a>, thread: usize) -> Option<Self> {
        Some(Self {
            entrant,
            runner: entrant.runner()?,
            policy,
            random: Random::new(u64::MAX, thread as u64),
            walks: Vec::new(),
            goals: Vec::new(),
            first_set_ups: Duration::ZERO,
            untimed: Duration::ZERO,
        })
    }

    /// Attempts `instances` from the first on, until the turn's time is up. After an error, `work` has the
    /// attempts that were finished.
    pub fn take_turn(&mut self, instances: &[Instance], work: &mut Work) -> Result<()> {
        let (mut admitted, mut spent_ns) = (Vec::new(), 0);
        for batch in instances.chunks(self.entrant.batch()) {
            let done = work.attempts.len();
            admitted.clear();
            admitted.extend(batch.iter().copied().filter(|&instance| self.entrant.admits(instance)));
            if !admitted.is_empty()
                && let Err(error) = self.attempt(&admitted, work)
            {
                // A program that cannot be started fails its instances. Any other error ends the work.
                let outcome = Outcome::fault(Verdict::NoAnswer, error.downcast::<CannotStart>()?.to_string());
                work.attempts.resize(done + admitted.len(), Attempt::unasked(outcome));
            }
            if admitted.len() < batch.len() {
                for place in (0..batch.len()).filter(|&place| !admitted.contains(&batch[place])) {
                    work.attempts.insert(done + place, Attempt::unasked(Outcome::Unsupported));
                }
            }
            spent_ns += work.attempts[done..].iter().filter_map(|attempt| attempt.time_ns).sum::<u64>();
            if Duration::from_nanos(spent_ns) >= TURN {
                break;
            }
        }
        if self.policy.is_timing() {
            self.plan_warm_up(instances, &work.attempts);
        }
        Ok(())
    }

    pub fn end(&mut self, work: &mut Work) -> Result<()> {
        self.runner.end(work)
    }

    #[inline]
    fn attempt(&mut self, batch: &[Instance], work: &mut Work) -> Result<()> {
        if !self.policy.is_timing() {
            return self.runner.attempt(batch, Purpose::Checked, work);
        }
        self.get_ready(batch[0], work)?;
        self.runner.attempt(batch, Purpose::Timed, work)
    }

    #[inline]
    fn get_ready(&mut self, next: Instance, work: &mut Work) -> Result<()> {
        let remembers = self.runner.remembers(next);
        if !remembers && self.walks.is_empty() && !self.runner.needs_set_up(next.goal()) {
            return Ok(());
        }
        let started = Instant::now();
        if remembers {
            self.runner.end(work)?;
        }
        self.set_up(next, work)?;
        self.warm_up(work)?;
        // A solver that has failed in its warm-up is replaced, and the new one's start must not be timed.
        self.set_up(next, work)?;
        self.untimed += started.elapsed();
        Ok(())
    }

    fn set_up(&mut self, next: Instance, work: &mut Work) -> Result<()> {
        while self.runner.needs_set_up(next.goal()) {
            let easy = self.easy_instance(next);
            let started = Instant::now();
            self.runner.attempt(&[easy], Purpose::SetUp, work)?;
            if Goals::note(&mut self.goals, next.goal()) {
                self.first_set_ups += started.elapsed();
            }
        }
        Ok(())
    }

    fn easy_instance(&mut self, next: Instance) -> Instance {
        let goal = next.goal();
        for moves in SET_UP_MOVES..2 * SET_UP_MOVES {
            if let Some(instance) = self.made_up(Walk { goal, moves }) {
                return instance;
            }
        }
        // The datasets hold every easy instance, so one of theirs has to do.
        let starts = (SET_UP_MOVES..).map(|moves| self.random.walk(goal, moves));
        let start = starts.into_iter().find(|&start| start != goal && start != next.start());
        Instance::towards(goal, start.expect("a goal has at least eleven other boards"))
    }

    fn warm_up(&mut self, work: &mut Work) -> Result<()> {
        let started = Instant::now();
        for walk in std::mem::take(&mut self.walks) {
            if started.elapsed() >= WARM_UP {
                break;
            }
            if !self.runner.needs_set_up(walk.goal)
                && let Some(instance) = self.made_up(walk)
            {
                self.runner.attempt(&[instance], Purpose::WarmUp, work)?;
            }
        }
        Ok(())
    }

    fn plan_warm_up(&mut self, instances: &[Instance], attempts: &[Attempt]) {
        let batch = self.entrant.batch() as u32;
        let walk = |(instance, attempt): (&Instance, &Attempt)| {
            let path = attempt.outcome.claim().and_then(Claim::path)?;
            let is_quick = Duration::from_nanos(attempt.time_ns?) * batch < WARM_UP;
            is_quick.then_some(Walk { goal: instance.goal(), moves: path.len().min(MOST_WARM_UP_MOVES) })
        };
        self.walks = instances.iter().zip(attempts).rev().take(MOST_WARM_UPS).filter_map(walk).collect();
    }

    /// An instance that is neither solved nor in the datasets, if a few tries find one.
    fn made_up(&mut self, Walk { goal, moves }: Walk) -> Option<Instance> {
        let Policy::Timing { is_in_datasets, .. } = self.policy else { return None };
        let tries = (0..4).map(|more| Instance::towards(goal, self.random.walk(goal, moves + more)));
        tries.into_iter().find(|&instance| instance.start() != goal && !is_in_datasets(instance))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::puzzle::Size;
    use crate::search::{Budget, Registry, Setup};

    /// Claims a long path at once, breaks down in every warm-up, and notes what it is given.
    struct Frail<'a> {
        is_broken: bool,
        given: &'a RefCell<Vec<(Purpose, Instance)>>,
    }

    impl Runner for Frail<'_> {
        fn needs_set_up(&self, _goal: Board) -> bool {
            self.is_broken
        }

        fn attempt(&mut self, batch: &[Instance], purpose: Purpose, work: &mut Work) -> Result<()> {
            self.given.borrow_mut().push((purpose, batch[0]));
            self.is_broken = purpose == Purpose::WarmUp;
            if purpose == Purpose::Timed {
                let outcome = Outcome::Answer(Claim::Path("dr".repeat(45).parse()?));
                work.attempts.push(Attempt { time_ns: Some(1), ..Attempt::unasked(outcome) });
            }
            Ok(())
        }
    }

    /// What a frail solver is given in two turns, and the moves of the warm-up that would come next.
    fn two_turns(
        instance: Instance,
        is_in_datasets: fn(Instance) -> bool,
    ) -> (Vec<(Purpose, Instance)>, usize) {
        let (registry, goals) = (Registry::builtin(), [Goals::of(instance.goal())]);
        let entrant =
            Entrant::algorithm(registry.get("bfs").unwrap(), &goals, &Setup::default(), &Budget::unlimited())
                .unwrap();
        let given = RefCell::default();
        let mut timer =
            Timer::new(&entrant, Policy::Timing { repeats: 1, is_in_datasets: &is_in_datasets }, 0).unwrap();
        timer.runner = Box::new(Frail { is_broken: true, given: &given });
        for _ in 0..2 {
            timer.take_turn(&[instance], &mut Work::default()).unwrap();
        }
        (given.take(), timer.walks[0].moves)
    }

    #[test]
    fn a_solver_that_fails_in_its_warm_up_is_set_up_before_it_is_timed() {
        use Purpose::{SetUp, Timed, WarmUp};
        let timed = Random::new(1, 0).instance(Board::canonical_goal(Size::TWENTY_FOUR, 0));
        let (given, moves) = two_turns(timed, |_| false);
        let purposes: Vec<_> = given.iter().map(|&(purpose, _)| purpose).collect();
        assert_eq!(purposes, [SetUp, Timed, WarmUp, SetUp, Timed]);
        assert_eq!(moves, 32, "a quick long path leads to no long walk");
    }

    #[test]
    fn where_the_datasets_hold_everything_there_is_a_set_up_and_no_warm_up() {
        let timed = Random::new(1, 0).instance(Board::canonical_goal(Size::new(2, 2).unwrap(), 0));
        let (given, _) = two_turns(timed, |_| true);
        assert_eq!(given[1..], [(Purpose::Timed, timed); 2]);
        assert_ne!(given[0].1, timed);
    }

    #[test]
    fn the_median_of_an_even_number_lies_between_the_middle_ones() {
        assert_eq!(
            [median(&mut [9, 1, 4]), median(&mut [9, 1, 4, 2]), median(&mut [])],
            [Some(4), Some(3), None]
        );
    }
}
