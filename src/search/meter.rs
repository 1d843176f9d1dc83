//! Counting a solve's work, and holding it to its limits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

/// Reading the clock this rarely costs under a percent of the fastest search.
const EXPANSIONS_PER_CHECK: u64 = 2048;
/// No machine lacks this much memory.
const ALWAYS_AVAILABLE: u64 = 32 << 20;

/// What stopped a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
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
}

/// The work that one solve did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Boards whose moves were tried.
    pub expanded: u64,
    /// Successors made, never counting the move back to the parent.
    pub generated: u64,
    /// The most boards held at once.
    pub stored: u64,
}

/// The limits on each solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub time_ns: Option<u64>,
    pub memory_bytes: Option<u64>,
}

impl Limits {
    pub fn time(&self) -> Option<Duration> {
        self.time_ns.map(Duration::from_nanos)
    }
}

/// Asks all work to end soon.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(pub Arc<AtomicBool>);

impl StopFlag {
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// What the solves of all threads share.
#[derive(Debug)]
pub struct Budget {
    pub limits: Limits,
    pub stop: StopFlag,
    /// Asked of the system when it is first needed, since asking takes longer than a small job.
    total_bytes: OnceLock<u64>,
    used_bytes: AtomicU64,
}

impl Budget {
    /// A budget of three quarters of the memory that is available.
    pub fn new(limits: Limits, stop: StopFlag) -> Arc<Self> {
        Arc::new(Self { limits, stop, total_bytes: OnceLock::new(), used_bytes: 0.into() })
    }

    pub fn unlimited() -> Arc<Self> {
        Self::with_bytes(u64::MAX)
    }

    fn with_bytes(total: u64) -> Arc<Self> {
        Arc::new(Self {
            limits: Limits::default(),
            stop: StopFlag::default(),
            total_bytes: total.into(),
            used_bytes: 0.into(),
        })
    }

    #[inline]
    fn has_room_for(&self, bytes: u64) -> bool {
        let total = || available_memory().unwrap_or(u64::MAX) / 4 * 3;
        bytes <= ALWAYS_AVAILABLE || bytes <= *self.total_bytes.get_or_init(total)
    }
}

fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let us = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, ProcessRefreshKind::nothing());
    // A container or a cluster job may have less. Its page cache gives way, so only resident memory is taken off.
    let group = system.process(us).and_then(sysinfo::Process::cgroup_limits);
    let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    Some(system.available_memory().min(in_group))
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
    pub(super) time_limit: Option<Duration>,
    held_bytes: u64,
    budget: Arc<Budget>,
}

impl Meter {
    pub(crate) fn new(budget: Arc<Budget>) -> Self {
        Self {
            counters: Counters::default(),
            checkpoint: 0,
            started: None,
            time_limit: budget.limits.time(),
            held_bytes: 0,
            budget,
        }
    }

    #[inline]
    pub(super) fn restart(&mut self) {
        (self.counters, self.checkpoint, self.started) = (Counters::default(), 0, None);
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
        if self.budget.limits.memory_bytes.is_some_and(|limit| self.held_bytes.saturating_add(bytes) > limit)
        {
            return Err(Limit::Memory);
        }
        let take = |used: u64| used.checked_add(bytes).filter(|&used| self.budget.has_room_for(used));
        self.budget.used_bytes.fetch_update(Relaxed, Relaxed, take).map_err(|_| Limit::Memory)?;
        self.held_bytes += bytes;
        Ok(())
    }

    /// Gives back memory that was [claimed](Self::claim).
    pub fn release(&mut self, bytes: usize) {
        let bytes = self.held_bytes.min(bytes as u64);
        self.held_bytes -= bytes;
        self.budget.used_bytes.fetch_sub(bytes, Relaxed);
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
        let limits = &self.budget.limits;
        let most_nodes = limits.nodes.unwrap_or(u64::MAX);
        if self.counters.expanded >= most_nodes {
            return Err(Limit::Nodes);
        }
        if self.budget.stop.is_raised() {
            return Err(Limit::Interrupted);
        }
        if let Some(limit) = self.time_limit {
            let now = Instant::now();
            if now - *self.started.get_or_insert(now) > limit {
                return Err(Limit::Time);
            }
        }
        // Checks begin often and thin out, so that even a very slow solver is stopped in time.
        let interval = (3 * self.counters.expanded).clamp(16, EXPANSIONS_PER_CHECK);
        self.checkpoint = most_nodes.min(self.counters.expanded + interval);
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
        self.held_bytes > 0
            && !self.budget.has_room_for(self.budget.used_bytes.load(Relaxed).saturating_mul(8))
    }

    pub(super) fn release_all(&mut self) {
        self.budget.used_bytes.fetch_sub(std::mem::take(&mut self.held_bytes), Relaxed);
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
