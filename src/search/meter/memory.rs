//! The machine's memory, and each solver's account with it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

use super::limits::Limit;

/// No machine lacks this much memory.
const ALWAYS_AVAILABLE: u64 = 32 << 20;

/// The memory that the solvers of all threads share.
#[derive(Debug)]
pub struct MemoryPool {
    /// How many processes may be at the same work on this machine.
    processes: u64,
    /// Asked of the system when it is first needed, since asking takes longer than a small job.
    total: OnceLock<u64>,
    used: AtomicU64,
}

impl MemoryPool {
    /// One process's equal share of three quarters of the memory that is available.
    pub fn shared_among(processes: u64) -> Self {
        Self { processes, total: OnceLock::new(), used: AtomicU64::new(0) }
    }

    pub(super) fn of_bytes(total: u64) -> Self {
        Self { total: total.into(), ..Self::shared_among(1) }
    }

    /// Whether it would hold so many bytes if it were empty.
    #[inline]
    pub fn can_hold(&self, bytes: u64) -> bool {
        let total = || available_memory(self.processes).unwrap_or(u64::MAX) / 4 * 3;
        bytes <= ALWAYS_AVAILABLE || bytes <= *self.total.get_or_init(total)
    }

    /// Whether no more than an eighth of it is in use.
    #[inline]
    fn is_mostly_free(&self) -> bool {
        self.can_hold(self.used.load(Relaxed).saturating_mul(8))
    }

    /// Takes memory if there is room, and returns whether there was.
    fn take(&self, bytes: u64) -> bool {
        let take = |used: u64| used.checked_add(bytes).filter(|&used| self.can_hold(used));
        self.used.fetch_update(Relaxed, Relaxed, take).is_ok()
    }
}

/// What one solver has taken from a pool. It all goes back when the account is dropped.
#[derive(Debug)]
pub struct Account {
    pool: Arc<MemoryPool>,
    limit: u64,
    held: u64,
}

impl Account {
    pub fn new(pool: Arc<MemoryPool>, limit: Option<u64>) -> Self {
        Self { pool, limit: limit.unwrap_or(u64::MAX), held: 0 }
    }

    pub fn claim(&mut self, bytes: u64) -> Result<(), Limit> {
        if self.held.saturating_add(bytes) > self.limit || !self.pool.take(bytes) {
            return Err(Limit::Memory);
        }
        self.held += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: u64) {
        let bytes = bytes.min(self.held);
        self.held -= bytes;
        self.pool.used.fetch_sub(bytes, Relaxed);
    }

    pub fn release_all(&mut self) {
        self.release(self.held);
    }

    /// Whether the solver may keep its buffers for its next solve. Fresh memory is slow, so it may while there is plenty.
    #[inline]
    pub fn may_keep(&self) -> bool {
        self.held == 0 || self.pool.is_mostly_free()
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        self.release_all();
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
        assert!(MemoryPool::shared_among(1).can_hold(quarter));
        assert!(!MemoryPool::shared_among(8).can_hold(quarter));
    }

    #[test]
    fn accounts_share_one_pool() {
        let pool = Arc::new(MemoryPool::of_bytes(100 << 20));
        let (mut first, mut second) = (Account::new(pool.clone(), None), Account::new(pool, None));
        assert_eq!(first.claim(70 << 20), Ok(()));
        assert_eq!(second.claim(31 << 20), Err(Limit::Memory));
        first.release(1 << 20);
        assert_eq!(second.claim(31 << 20), Ok(()));
        drop(first);
        assert_eq!(second.claim(69 << 20), Ok(()));
    }
}
