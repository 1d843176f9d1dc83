//! Dealing the cases out to the threads, a process's batch at a time, until there have been enough.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::Suite;
use super::trial::Examiner;
use super::{Amount, Judge};
use crate::puzzle::Instance;
use crate::search::Prepared;
use crate::sync::lock;

/// How long cases are begun for after the traps, when no amount is asked for.
const A_FEW_SECONDS: Duration = Duration::from_secs(3);

pub struct Schedule<'a> {
    judge: &'a Judge<'a>,
    remaining: Mutex<Remaining>,
    /// How many cases at the front are given however long they take.
    traps: u64,
    deadline: OnceLock<Instant>,
    /// No case is begun from this place on.
    end: AtomicU64,
    begun: AtomicU64,
}

struct Remaining {
    cases: Box<dyn Iterator<Item = Instance> + Send>,
    place: u64,
}

/// One process's cases, and the place of the first among all.
pub struct Batch {
    pub first: u64,
    pub cases: Vec<Instance>,
}

impl Batch {
    pub fn end(&self) -> u64 {
        self.first + self.cases.len() as u64
    }
}

impl<'a> Schedule<'a> {
    pub fn new(judge: &'a Judge, task: &str) -> Result<Self> {
        let Suite { cases, traps, count } = judge.suite()?;
        judge.setup.progress.begin(task, count.unwrap_or(0));
        Ok(Self {
            judge,
            remaining: Mutex::new(Remaining { cases, place: 0 }),
            traps,
            deadline: OnceLock::new(),
            end: count.unwrap_or(u64::MAX).into(),
            begun: 0.into(),
        })
    }

    /// Has all threads take batches. An error on one ends the work of all.
    pub fn share_out(
        &self,
        reference: &Prepared,
        take: impl Fn(&mut Examiner, &Batch) -> Result<()> + Sync,
    ) -> Result<()> {
        let work = |_: rayon::BroadcastContext| {
            let mut examiner = Examiner::new(self.judge, reference);
            while let Some(batch) = self.next_batch() {
                take(&mut examiner, &batch).inspect_err(|_| self.end_at(0))?;
            }
            Ok(())
        };
        rayon::broadcast(work).into_iter().collect()
    }

    fn next_batch(&self) -> Option<Batch> {
        let mut remaining = lock(&self.remaining);
        let first = remaining.place;
        let most = self.end.load(Relaxed).saturating_sub(first).min(self.judge.format.batch as u64);
        let cases =
            remaining.cases.by_ref().take(most as usize).take_while(|_| !self.judge.program.stop.is_raised());
        let batch = Batch { first, cases: if self.is_due(first) { cases.collect() } else { Vec::new() } };
        remaining.place = batch.end();
        (!batch.cases.is_empty()).then_some(batch)
    }

    fn is_due(&self, place: u64) -> bool {
        let is_late =
            place >= self.traps && self.deadline.get().is_some_and(|&deadline| Instant::now() >= deadline);
        place < self.end.load(Relaxed) && !is_late
    }

    /// Whether some cases from `place` on are still to be given. If so, they count as begun.
    pub fn begin(&self, place: u64, cases: usize) -> bool {
        if !self.is_due(place) {
            return false;
        }
        let has_last_trap = (place..place + cases as u64).contains(&self.traps.saturating_sub(1));
        if has_last_trap && self.judge.amount == Amount::AFewSeconds {
            self.deadline.get_or_init(|| Instant::now() + A_FEW_SECONDS);
        }
        self.judge.setup.progress.advance(cases as u64);
        (self.judge.on_progress)(self.begun.fetch_add(cases as u64, Relaxed) + cases as u64);
        true
    }

    pub fn end_at(&self, place: u64) {
        self.end.fetch_min(place, Relaxed);
    }
}
