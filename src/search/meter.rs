//! Counting a solve's work, and holding it to its limits.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Budget;

/// Reading the clock this rarely costs under a percent of the fastest search.
const EXPANSIONS_PER_CHECK: u64 = 2048;
/// Sharing out less work than this takes longer than doing it.
const WORTH_SHARING: u64 = 50_000;
/// A solve is long once it has expanded this many boards, which takes a second or so.
const LONG: u64 = 100_000_000;

/// What stopped a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
// A whole word, or a `Result<Answer, Limit>` is copied in pieces that stall the processor.
#[repr(u64)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Limit {
    #[error("node limit")]
    Nodes,
    #[error("time limit")]
    Time,
    #[error("memory limit")]
    Memory,
    #[error("interrupted")]
    Interrupted,
    /// The search has run out of boards to try, as a beam search may.
    #[error("gave up")]
    GaveUp,
}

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
    started: Option<Instant>,
    held_bytes: u64,
    budget: Arc<Budget>,
    /// How many of the expansions are on the budget's gauge.
    reported: u64,
    /// No path is shorter. It is 0 if the search has shown no such length.
    bound: usize,
    part: Option<Part>,
}

/// A part of a shared search. It is given up once an earlier one has ended the search.
#[derive(Debug)]
struct Part {
    number: usize,
    first_end: Arc<AtomicUsize>,
}

impl Meter {
    pub(crate) fn new(budget: Arc<Budget>) -> Self {
        Self {
            counters: Counters::default(),
            checkpoint: 0,
            started: None,
            held_bytes: 0,
            budget,
            reported: 0,
            bound: 0,
            part: None,
        }
    }

    #[inline]
    pub(super) fn restart(&mut self) {
        (self.counters, self.checkpoint, self.started) = (Counters::default(), 0, None);
        (self.reported, self.bound) = (0, 0);
    }

    /// Counts one board expanded, and the successors made from it.
    ///
    /// # Errors
    /// If the solve must stop.
    #[inline(always)]
    pub fn expand(&mut self, successors: usize) -> Result<(), Limit> {
        self.allowance()?;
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
        let bytes = bytes as u64;
        let limit = self.budget.limits.memory_bytes.unwrap_or(u64::MAX);
        if self.held_bytes.saturating_add(bytes) > limit || !self.budget.take(bytes) {
            return Err(Limit::Memory);
        }
        self.held_bytes += bytes;
        Ok(())
    }

    /// Gives back memory that was [claimed](Self::claim).
    pub fn release(&mut self, bytes: usize) {
        let bytes = self.held_bytes.min(bytes as u64);
        self.held_bytes -= bytes;
        self.budget.give_back(bytes);
    }

    /// Notes that no path is shorter than `moves`.
    pub(super) fn deepen(&mut self, moves: usize) -> Result<(), Limit> {
        self.bound = moves;
        self.report();
        if self.budget.limits.moves.is_some_and(|most| moves > most) { Err(Limit::GaveUp) } else { Ok(()) }
    }

    /// Among how many threads the solve's further work is best shared.
    #[inline]
    pub(super) fn threads(&self) -> usize {
        let is_shared = self.budget.is_for_one && self.counters.expanded > WORTH_SHARING;
        if is_shared { rayon::current_num_threads() } else { 1 }
    }

    /// A meter for another thread's share of this solve.
    pub(super) fn helper(&self) -> Self {
        let mut helper = Self::new(self.budget.clone());
        (helper.started, helper.bound) = (self.started, self.bound);
        helper
    }

    pub(super) fn begin_part(&mut self, number: usize, first_end: &Arc<AtomicUsize>) {
        self.part = Some(Part { number, first_end: first_end.clone() });
    }

    /// Adds a helper's work to its own.
    #[expect(clippy::needless_pass_by_value, reason = "no work may be counted twice")]
    pub(super) fn absorb(&mut self, helper: Self) {
        self.count(helper.counters.expanded as usize, helper.counters.generated as usize);
        self.reported += helper.reported;
        self.report();
    }

    /// Brings the gauge up to date, and returns what all threads have expanded for this solve.
    #[inline]
    fn report(&mut self) -> u64 {
        let (own, Budget { gauge, is_for_one, .. }) = (self.counters.expanded, &*self.budget);
        // Short solves keep off the gauge, since their threads would contend for it.
        if !is_for_one && own < LONG {
            return own;
        }
        // Work that was taken back wraps round to a subtraction.
        let more = own.wrapping_sub(std::mem::replace(&mut self.reported, own));
        let all = gauge.expanded.fetch_add(more, Relaxed).wrapping_add(more);
        gauge.bound.store(self.bound, Relaxed);
        if *is_for_one { all } else { own }
    }

    /// How many boards may be expanded, at least one, before asking again.
    #[inline(always)]
    pub(super) fn allowance(&mut self) -> Result<usize, Limit> {
        if self.counters.expanded >= self.checkpoint {
            self.check_limits()?;
        }
        Ok((self.checkpoint - self.counters.expanded) as usize)
    }

    /// Counts work that [`Self::allowance`] allowed.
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
        let (expanded, limits) = (self.report(), &self.budget.limits);
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(expanded);
        if nodes_left == 0 {
            return Err(Limit::Nodes);
        }
        if self.part.as_ref().is_some_and(|part| part.first_end.load(Relaxed) < part.number) {
            return Err(Limit::GaveUp);
        }
        if self.budget.stop.is_raised() {
            return Err(Limit::Interrupted);
        }
        if let Some(limit) = limits.time() {
            let now = Instant::now();
            if now - *self.started.get_or_insert(now) > limit {
                return Err(Limit::Time);
            }
        }
        // Checks begin often and thin out, so that even a very slow solver is stopped in time.
        let interval = (3 * self.counters.expanded).clamp(16, EXPANSIONS_PER_CHECK);
        self.checkpoint = self.counters.expanded + interval.min(nodes_left);
        Ok(())
    }

    #[inline]
    pub(super) fn counters(&self) -> Counters {
        self.counters
    }

    /// Whether the solver's buffers should go back to the budget before the next solve.
    #[inline]
    pub(super) fn holds_too_much(&self) -> bool {
        // Fresh memory is slow, so buffers are kept while all of them together leave most of the budget free.
        self.held_bytes > 0 && !self.budget.is_ample()
    }

    pub(super) fn release_all(&mut self) {
        self.budget.give_back(std::mem::take(&mut self.held_bytes));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.release_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Limits, StopFlag};

    #[test]
    fn meters_share_one_budget() {
        let budget = Budget::with_bytes(100 << 20);
        let (mut first, mut second) = (Meter::new(budget.clone()), Meter::new(budget));
        assert_eq!(first.claim(70 << 20), Ok(()));
        assert_eq!(second.claim(31 << 20), Err(Limit::Memory));
        first.release(1 << 20);
        assert_eq!(second.claim(31 << 20), Ok(()));
        drop(first);
        assert_eq!(second.claim(69 << 20), Ok(()));
    }

    #[test]
    fn the_node_limit_is_exact() {
        let limits = Limits { nodes: Some(5000), ..Limits::default() };
        let mut meter = Meter::new(Budget::new(limits, StopFlag::default()));
        let stopped = std::iter::repeat_with(|| meter.expand(2)).find_map(Result::err);
        assert_eq!(stopped, Some(Limit::Nodes));
        assert_eq!(meter.counters(), Counters { expanded: 5000, generated: 10_000, stored: 0 });
    }
}
