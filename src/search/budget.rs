//! What the solves of all threads share: their limits, the machine's memory, and the order to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

/// No machine lacks this much memory.
const ALWAYS_AVAILABLE: u64 = 32 << 20;

/// The limits on each solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub time_ns: Option<u64>,
    pub memory_bytes: Option<u64>,
    /// IDA* gives up on paths that are longer than this.
    #[serde(skip)]
    pub moves: Option<usize>,
}

impl Limits {
    pub fn time(&self) -> Option<Duration> {
        self.time_ns.map(Duration::from_nanos)
    }
}

/// Asks all work to end soon.
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    pub raised: Arc<AtomicBool>,
    cause: Arc<OnceLock<String>>,
}

impl StopFlag {
    pub fn is_raised(&self) -> bool {
        self.raised.load(Relaxed)
    }

    pub fn raise(&self, cause: String) {
        self.cause.get_or_init(|| cause);
        self.raised.store(true, Relaxed);
    }

    /// Why it was raised, unless a signal did that.
    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }
}

/// How far a single solve has got, for other threads to see. Of many solves it adds up only the long ones.
#[derive(Debug, Default)]
pub struct Gauge {
    pub(super) expanded: AtomicU64,
    pub(super) bound: AtomicUsize,
}

impl Gauge {
    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// The latest length that a search has shown no path to be shorter than.
    pub fn bound(&self) -> Option<usize> {
        Some(self.bound.load(Relaxed)).filter(|&bound| bound > 0)
    }
}

#[derive(Debug, Default)]
pub struct Budget {
    pub limits: Limits,
    pub stop: StopFlag,
    pub gauge: Gauge,
    /// Whether it is for a single solve, which may then use all threads.
    pub(super) is_for_one: bool,
    /// How many other processes may be at the same work on this machine.
    rivals: u64,
    /// Asked of the system when it is first needed, since asking takes longer than a small job.
    total_bytes: OnceLock<u64>,
    used_bytes: AtomicU64,
}

impl Budget {
    /// A budget of three quarters of the memory that is available.
    pub fn new(limits: Limits, stop: StopFlag) -> Arc<Self> {
        Arc::new(Self { limits, stop, ..Self::default() })
    }

    /// An equal share of that, for one of so many processes.
    pub fn shared_among(processes: u64, limits: Limits, stop: StopFlag) -> Arc<Self> {
        Arc::new(Self { limits, stop, rivals: processes - 1, ..Self::default() })
    }

    /// All of it, for a single solve.
    pub fn for_one_solve(limits: Limits, stop: StopFlag) -> Arc<Self> {
        Arc::new(Self { limits, stop, is_for_one: true, ..Self::default() })
    }

    pub fn unlimited() -> Arc<Self> {
        Self::with_bytes(u64::MAX)
    }

    pub(super) fn with_bytes(total: u64) -> Arc<Self> {
        Arc::new(Self { total_bytes: total.into(), ..Self::default() })
    }

    #[inline]
    pub(super) fn has_room_for(&self, bytes: u64) -> bool {
        let total = || available_memory(self.rivals + 1).unwrap_or(u64::MAX) / 4 * 3;
        bytes <= ALWAYS_AVAILABLE || bytes <= *self.total_bytes.get_or_init(total)
    }

    /// Whether what is in use leaves most of the budget free.
    #[inline]
    pub(super) fn is_ample(&self) -> bool {
        self.has_room_for(self.used_bytes.load(Relaxed).saturating_mul(8))
    }

    /// Takes memory if there is room, and returns whether there was.
    pub(super) fn take(&self, bytes: u64) -> bool {
        let take = |used: u64| used.checked_add(bytes).filter(|&used| self.has_room_for(used));
        self.used_bytes.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    pub(super) fn give_back(&self, bytes: u64) {
        self.used_bytes.fetch_sub(bytes, Relaxed);
    }
}

fn available_memory(processes: u64) -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let (us, memory) = (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, memory);
    let us = system.process(us)?;
    // A container or a cluster job may have less. Its page cache gives way, so only resident memory is taken off.
    let in_group = us.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let addresses = address_limit().map(|limit| limit.saturating_sub(us.virtual_memory()));
    let shares =
        [Some(system.available_memory()), in_group].into_iter().flatten().map(|bytes| bytes / processes);
    shares.chain(addresses).min()
}

/// What `ulimit -v` and `ulimit -d` allow. An allocation beyond it would abort the process.
#[cfg(target_os = "linux")]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processes_get_a_share_of_the_memory_each() {
        let quarter = available_memory(4).unwrap();
        let among = |processes| Budget::shared_among(processes, Limits::default(), StopFlag::default());
        assert!(among(1).has_room_for(quarter) && !among(8).has_room_for(quarter));
    }
}
