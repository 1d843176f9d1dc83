//! What the threads that share one search know of each other.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::limits::Limit;

/// A search that is cut into numbered parts. The first part to end it decides its result.
#[derive(Debug)]
pub struct Teamwork {
    next_part: AtomicUsize,
    /// The parts from this one on cannot change the result.
    end: AtomicUsize,
    /// By all threads, since the solve began.
    expanded: AtomicU64,
}

impl Teamwork {
    pub fn new(parts: usize, expanded: u64) -> Arc<Self> {
        Arc::new(Self { next_part: 0.into(), end: parts.into(), expanded: expanded.into() })
    }

    /// A part that nobody has taken, unless those that are left no longer matter.
    pub fn take_part(&self) -> Option<usize> {
        let part = self.next_part.fetch_add(1, Relaxed);
        (part < self.end.load(Relaxed)).then_some(part)
    }

    /// Notes that a part has ended the search.
    pub fn end_at(&self, part: usize) {
        self.end.fetch_min(part, Relaxed);
    }
}

/// One thread's place in a team.
#[derive(Debug)]
pub struct Member {
    team: Arc<Teamwork>,
    pub part: usize,
    /// How many of this thread's expansions the team knows of.
    reported: u64,
}

impl Member {
    pub fn new(team: Arc<Teamwork>) -> Self {
        Self { team, part: 0, reported: 0 }
    }

    /// Tells the team what this thread has expanded, and returns what all have. The thread is interrupted if an
    /// earlier part has ended the search.
    pub fn report(&mut self, expanded: u64) -> Result<u64, Limit> {
        if self.team.end.load(Relaxed) < self.part {
            return Err(Limit::Interrupted);
        }
        let more = expanded.saturating_sub(self.reported);
        self.reported = expanded;
        Ok(self.team.expanded.fetch_add(more, Relaxed) + more)
    }
}
