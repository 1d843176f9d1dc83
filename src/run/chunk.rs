//! A chunk's attempts, gathered over the passes and then checked.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::entrant::Entrant;
use super::worker::{Attempt, Timed};
use crate::check::{self, Entry, Evidence, Failure, Outcome, Source, Verdict};
use crate::dataset::Record;
use crate::puzzle::{Claim, Instance, Promise};
use crate::search::Table;

/// One entrant's attempts at the instances of a chunk.
pub struct Column {
    attempts: Vec<Option<Attempt>>,
    /// `repeats` places for each instance, of which those not yet filled are zero.
    times: Vec<u64>,
    repeats: usize,
}

impl Column {
    pub fn new(len: usize, repeats: usize) -> Self {
        Self { attempts: vec![None; len], times: vec![0; len * repeats], repeats }
    }

    /// Hitting a limit again would only double the wait.
    pub fn is_worth_repeating(&self, instances: Range<usize>) -> bool {
        let gave_up = |attempt: &Attempt| matches!(attempt.outcome, Outcome::Limit(_) | Outcome::Unsupported);
        !self.attempts[instances].iter().all(|attempt| attempt.as_ref().is_some_and(gave_up))
    }

    pub fn add(&mut self, first: usize, slice: Timed, instances: &[Instance], promise: Promise) {
        for (index, (attempt, time)) in (first..).zip(slice.attempts.into_iter().zip(slice.times)) {
            let times = &mut self.times[index * self.repeats..][..self.repeats];
            times.iter_mut().filter(|time| **time == 0).take(1).for_each(|place| *place = time);
            match &mut self.attempts[index] {
                // A solver that is wrong in only one pass is still wrong.
                Some(earlier) if earlier.outcome != attempt.outcome => {
                    earlier.outcome =
                        check::worse(instances[index], promise, earlier.outcome.clone(), attempt.outcome);
                }
                Some(_) => {}
                none => *none = Some(attempt),
            }
        }
    }

    /// How many instances, from the first on, have been attempted.
    pub fn finished(&self) -> usize {
        self.attempts.iter().take_while(|attempt| attempt.is_some()).count()
    }

    pub fn mean_time(&self) -> Duration {
        let total: u64 = self.times.iter().step_by(self.repeats).sum();
        Duration::from_nanos(total / self.attempts.len() as u64)
    }

    fn median_time(&self, index: usize) -> u64 {
        let times = self.times[index * self.repeats..][..self.repeats].iter().copied();
        let mut times: SmallVec<[u64; 8]> = times.take_while(|&time| time > 0).collect();
        times.sort_unstable();
        times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
    }
}

/// A record, with a number that means something to its source.
pub struct Tagged {
    pub tag: usize,
    pub record: Record,
}

/// Instances that every entrant has attempted.
pub struct Chunk<'a> {
    pub records: &'a [Tagged],
    pub columns: Vec<Column>,
    pub entrants: &'a [Entrant],
    pub tables: &'a [Arc<Table>],
}

/// One instance of a chunk, with all that is known of it.
pub struct Checked<'a> {
    pub index: usize,
    pub tagged: &'a Tagged,
    pub evidence: Evidence<'a>,
    chunk: &'a Chunk<'a>,
}

impl Chunk<'_> {
    /// Checks the instances on all threads. Each block of them is folded into one value, and the values come in order.
    pub fn check<T: Send>(
        &self,
        new: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Checked) + Sync,
    ) -> Vec<T> {
        const BLOCK: usize = 512;
        let blocks = self.records.par_chunks(BLOCK).enumerate().map(|(block, records)| {
            // Looked up in a loop of their own, so that they wait on memory together.
            let exact: Vec<_> =
                records.iter().map(|tagged| self.exact_answer(tagged.record.instance)).collect();
            let (mut value, mut entries) = (new(), Vec::new());
            for ((index, tagged), exact) in (block * BLOCK..).zip(records).zip(&exact) {
                let entry = |(number, entrant): (usize, &Entrant)| Entry {
                    outcome: &self.attempt(number, index).outcome,
                    promise: entrant.promise(),
                };
                entries.clear();
                entries.extend(self.entrants.iter().enumerate().map(entry));
                let evidence = Evidence::new(
                    tagged.record.instance,
                    exact.as_ref(),
                    tagged.record.expected.as_ref(),
                    &entries,
                );
                add(&mut value, &Checked { index, tagged, evidence, chunk: self });
            }
            value
        });
        blocks.collect()
    }

    #[inline]
    fn exact_answer(&self, instance: Instance) -> Option<Claim> {
        self.tables
            .iter()
            .find(|table| table.size() == instance.size())
            .map(|table| table.answer(instance).into())
    }

    #[inline]
    fn attempt(&self, entrant: usize, index: usize) -> &Attempt {
        self.columns[entrant].attempts[index].as_ref().expect("a chunk is cut to what is finished")
    }
}

impl Checked<'_> {
    #[inline]
    pub fn attempt(&self, entrant: usize) -> &Attempt {
        self.chunk.attempt(entrant, self.index)
    }

    /// The median over the passes.
    #[inline]
    pub fn time_ns(&self, entrant: usize) -> u64 {
        self.chunk.columns[entrant].median_time(self.index)
    }

    /// The records that an entrant was given together with this one, itself included.
    pub fn batch(&self, entrant: usize) -> impl Iterator<Item = &Record> {
        let len = self.chunk.entrants[entrant].batch().unwrap_or(1);
        self.chunk.records[self.index / len * len..].iter().take(len).map(|tagged| &tagged.record)
    }

    /// The failure of an entrant that has to answer.
    #[inline]
    pub fn strict_failure(&self, entrant: usize) -> Option<Failure> {
        let verdict = self.evidence.ruling(entrant).verdict;
        self.attempt(entrant).outcome.fails_strictly(verdict).then(|| self.failure(entrant, verdict))
    }

    pub fn failure(&self, entrant: usize, verdict: Verdict) -> Failure {
        let record = self.tagged.record.clone();
        let other = match verdict {
            Verdict::DatasetWrong => {
                record.expected.as_ref().map(|claim| check::Best { source: Source::Dataset, claim })
            }
            Verdict::Disputed => self.evidence.shortest(),
            _ => self.evidence.best(),
        };
        let against = other.map(|other| {
            let name = match other.source {
                Source::Table => "the table",
                Source::Entry(entrant) => &self.chunk.entrants[entrant].name,
                Source::Dataset => "the dataset",
            };
            (name.to_owned(), other.claim.clone())
        });
        let (solver, outcome) =
            (self.chunk.entrants[entrant].name.clone(), self.attempt(entrant).outcome.clone());
        Failure { record, solver, outcome, verdict, against }
    }
}
