//! How far the searches have got, for another thread to show. Nothing is decided by it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// A solve is long once it has expanded this many boards, which takes a second or so.
const LONG: u64 = 100_000_000;

#[derive(Debug, Default)]
pub struct Gauge {
    /// A solve is left out until it has expanded this many boards.
    threshold: u64,
    expanded: AtomicU64,
    bound: AtomicUsize,
}

impl Gauge {
    /// One that leaves short solves out, since their threads would contend for it.
    pub(super) fn of_long_solves() -> Self {
        Self { threshold: LONG, ..Self::default() }
    }

    /// Brings a solve's work up to date. `shown` is how much of it is on the gauge.
    #[inline]
    pub(super) fn update(&self, shown: &mut u64, expanded: u64, bound: usize) {
        if expanded >= self.threshold {
            self.expanded.fetch_add(expanded.saturating_sub(*shown), Relaxed);
            self.bound.store(bound, Relaxed);
            *shown = expanded;
        }
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// The latest length that a search has shown no path to be shorter than.
    pub fn bound(&self) -> Option<usize> {
        Some(self.bound.load(Relaxed)).filter(|&bound| bound > 0)
    }
}
