//! What the solves of all threads share.

use std::sync::Arc;

use super::gauge::Gauge;
use super::limits::{Limits, StopFlag};
use super::memory::MemoryPool;

#[derive(Debug)]
pub struct Budget {
    pub limits: Limits,
    pub stop: StopFlag,
    pub gauge: Gauge,
    pub(super) memory: Arc<MemoryPool>,
    /// Whether a solve may use all threads, and not just its own.
    pub(super) lends_threads: bool,
}

impl Budget {
    /// For many solves, each on one thread.
    pub fn new(limits: Limits, stop: StopFlag) -> Arc<Self> {
        Self::shared_among(1, limits, stop)
    }

    /// The same for one of so many processes, which get equal shares of the memory.
    pub fn shared_among(processes: u64, limits: Limits, stop: StopFlag) -> Arc<Self> {
        Arc::new(Self::with_memory(MemoryPool::shared_among(processes), limits, stop))
    }

    /// For a single solve, which has the whole machine.
    pub fn for_one_solve(limits: Limits, stop: StopFlag) -> Arc<Self> {
        let memory = Arc::new(MemoryPool::shared_among(1));
        Arc::new(Self { limits, stop, gauge: Gauge::default(), memory, lends_threads: true })
    }

    /// For solves that only a limit on nodes may stop, so that they end alike on every machine.
    pub fn of_nodes(nodes: u64) -> Arc<Self> {
        Self::new(Limits { nodes: Some(nodes), ..Limits::default() }, StopFlag::default())
    }

    pub fn unlimited() -> Arc<Self> {
        Arc::new(Self::with_memory(MemoryPool::of_bytes(u64::MAX), Limits::default(), StopFlag::default()))
    }

    fn with_memory(memory: MemoryPool, limits: Limits, stop: StopFlag) -> Self {
        Self { limits, stop, gauge: Gauge::of_long_solves(), memory: Arc::new(memory), lends_threads: false }
    }
}
