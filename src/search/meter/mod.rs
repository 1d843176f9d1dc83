//! Counting a solve's work, and holding it to its limits.
//!
//! A search sees only its [`Meter`]. Counting is two additions; every so many expansions the meter reaches a
//! checkpoint, where it looks at the [`Budget`] that all threads share.

mod budget;
mod gauge;
mod limits;
mod memory;
mod teamwork;

use std::sync::Arc;
use std::time::Instant;

pub use budget::Budget;
pub use limits::{Limit, Limits, StopFlag};
use memory::Account;
pub use memory::MemoryPool;
use serde::{Deserialize, Serialize};
use teamwork::Member;
pub use teamwork::Teamwork;

/// Reading the clock this rarely costs under a percent of the fastest search.
const EXPANSIONS_PER_CHECK: u64 = 2048;
/// Sharing out fewer expansions than this among threads takes longer than doing them.
const WORTH_SHARING: u64 = 50_000;

/// The work that one solve did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    /// Boards whose moves were tried.
    pub expanded: u64,
    /// Successors made, never counting the move back to the parent.
    pub generated: u64,
    /// The most boards in the search's lists at once. For IDA* it is those on its path.
    pub stored: u64,
}

impl Counters {
    pub(crate) const ZERO: Self = Self { expanded: 0, generated: 0, stored: 0 };
}

/// Counts a solve's work, and tells the solver when to stop.
///
/// Limits and Ctrl-C reach a solver only through the meter, so a search should call
/// [`expand`](Self::expand) for every board that it expands.
#[derive(Debug)]
pub struct Meter {
    counters: Counters,
    /// The number of expansions at which the limits are next looked at.
    checkpoint: u64,
    /// Read at the first checkpoint, and only under a time limit.
    started: Option<Instant>,
    /// No path is shorter. It is 0 until the search has shown such a length.
    bound: usize,
    /// How many of the expansions are on the budget's gauge.
    shown: u64,
    budget: Arc<Budget>,
    pub(super) memory: Account,
    /// Only in a thread that helps with another's solve.
    member: Option<Member>,
}

impl Meter {
    /// Counts one board expanded, and the successors made from it.
    ///
    /// # Errors
    /// If the solve must stop.
    #[inline(always)]
    pub fn expand(&mut self, successors: usize) -> Result<(), Limit> {
        self.expansions_allowed()?;
        self.count(1, successors);
        Ok(())
    }

    /// Notes that `boards` are held at once. The largest number counts.
    #[inline]
    pub fn store(&mut self, boards: usize) {
        self.counters.stored = self.counters.stored.max(boards as u64);
    }

    /// Asks for `bytes` more memory, before allocating it.
    ///
    /// The memory counts as the solver's, in later solves too, until it is [released](Self::release).
    /// A solver that holds much is dropped and made anew after the solve.
    ///
    /// # Errors
    /// If the memory limit or the machine does not allow it.
    pub fn claim(&mut self, bytes: usize) -> Result<(), Limit> {
        self.memory.claim(bytes as u64)
    }

    /// Gives back memory that was [claimed](Self::claim).
    pub fn release(&mut self, bytes: usize) {
        self.memory.release(bytes as u64);
    }
}

// The built-in searches also count a batch at a time.
impl Meter {
    pub(crate) fn new(budget: Arc<Budget>) -> Self {
        Self {
            counters: Counters::ZERO,
            checkpoint: 0,
            started: None,
            bound: 0,
            shown: 0,
            memory: Account::new(budget.memory.clone(), budget.limits.memory_bytes),
            budget,
            member: None,
        }
    }

    /// Begins the next solve.
    #[inline]
    pub(super) fn restart(&mut self) {
        self.counters = Counters::ZERO;
        self.started = None;
        (self.checkpoint, self.bound, self.shown) = (0, 0, 0);
    }

    #[inline]
    pub(super) fn counters(&self) -> Counters {
        self.counters
    }

    /// The length that the search has shown no path to be shorter than.
    pub(super) fn bound(&self) -> Option<usize> {
        (self.bound > 0).then_some(self.bound)
    }

    /// Notes that no path is shorter than `moves`.
    #[inline]
    pub(super) fn raise_bound(&mut self, moves: usize) -> Result<(), Limit> {
        self.bound = moves;
        if self.budget.limits.moves.is_some_and(|most| moves > most) { Err(Limit::Length) } else { Ok(()) }
    }

    /// How many boards may be expanded, at least one, before asking again.
    #[inline(always)]
    pub(super) fn expansions_allowed(&mut self) -> Result<usize, Limit> {
        if self.counters.expanded >= self.checkpoint {
            self.check_limits()?;
        }
        Ok((self.checkpoint - self.counters.expanded) as usize)
    }

    /// Counts work that [`Self::expansions_allowed`] allowed.
    #[inline(always)]
    pub(super) fn count(&mut self, expanded: usize, generated: usize) {
        self.counters.expanded += expanded as u64;
        self.counters.generated += generated as u64;
    }

    /// Takes back work that was done ahead of its turn, and turned out to lie beyond the goal.
    pub(super) fn uncount(&mut self, expanded: usize, generated: usize) {
        self.counters.expanded -= expanded as u64;
        self.counters.generated -= generated as u64;
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), Limit> {
        let Budget { limits, stop, gauge, .. } = &*self.budget;
        let expanded = self.counters.expanded;
        gauge.update(&mut self.shown, expanded, self.bound);

        let by_all_threads = match &mut self.member {
            Some(member) => member.report(expanded)?,
            None => expanded,
        };
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(by_all_threads);
        if nodes_left == 0 {
            return Err(Limit::Nodes);
        }
        if stop.is_raised() {
            return Err(Limit::Interrupted);
        }
        if let Some(limit) = limits.time() {
            let now = Instant::now();
            if now - *self.started.get_or_insert(now) > limit {
                return Err(Limit::Time);
            }
        }
        // Checks begin often and thin out, so that even a very slow solver is stopped in time.
        let interval = (3 * expanded).clamp(16, EXPANSIONS_PER_CHECK);
        self.checkpoint = expanded + interval.min(nodes_left);
        Ok(())
    }
}

// For a search that shares its work among threads, each of which has a meter of its own.
impl Meter {
    /// Among how many threads the solve's further work is best shared.
    #[inline]
    pub(super) fn threads(&self) -> usize {
        let is_shared = self.budget.lends_threads && self.counters.expanded > WORTH_SHARING;
        if is_shared { rayon::current_num_threads() } else { 1 }
    }

    /// A meter for a thread that helps with this solve.
    pub(super) fn helper(&self, team: Arc<Teamwork>) -> Self {
        let member = Some(Member::new(team));
        Self { started: self.started, bound: self.bound, member, ..Self::new(self.budget.clone()) }
    }

    pub(super) fn begin_part(&mut self, part: usize) {
        self.member.as_mut().expect("only a helper has parts").part = part;
    }

    /// Adds a helper's work to its own.
    #[expect(clippy::needless_pass_by_value, reason = "no work may be counted twice")]
    pub(super) fn absorb(&mut self, helper: Self) {
        self.counters.expanded += helper.counters.expanded;
        self.counters.generated += helper.counters.generated;
        self.shown += helper.shown;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_node_limit_is_exact() {
        let mut meter = Meter::new(Budget::of_nodes(5000));
        let stopped = std::iter::repeat_with(|| meter.expand(2)).find_map(Result::err);
        assert_eq!(stopped, Some(Limit::Nodes));
        assert_eq!(meter.counters(), Counters { expanded: 5000, generated: 10_000, stored: 0 });
    }

    #[test]
    fn a_path_that_must_be_too_long_is_a_limit_of_its_own() {
        let limits = Limits { moves: Some(50), ..Limits::default() };
        let mut meter = Meter::new(Budget::new(limits, StopFlag::default()));
        assert_eq!([50, 51].map(|moves| meter.raise_bound(moves)), [Ok(()), Err(Limit::Length)]);
    }

    #[test]
    fn helpers_share_the_node_limit_and_an_earlier_part_interrupts_a_later_one() {
        let (meter, team) = (Meter::new(Budget::of_nodes(100)), Teamwork::new(2, 90));
        let [mut first, mut second] = [0, 1].map(|part| {
            let mut helper = meter.helper(team.clone());
            helper.begin_part(part);
            helper
        });
        first.count(6, 0);
        second.count(4, 0);
        assert_eq!((first.expansions_allowed(), second.expansions_allowed()), (Ok(4), Err(Limit::Nodes)));
        team.end_at(0);
        assert_eq!(second.expansions_allowed(), Err(Limit::Interrupted));
    }
}
