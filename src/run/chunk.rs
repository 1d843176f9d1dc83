//! Consecutive instances with every entrant's attempts at them, gathered over the passes and then checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Entrant, timing};
use crate::check::{Attempt, Evidence, Failure, Outcome, Source, Statement, Verdict};
use crate::dataset::Record;
use crate::puzzle::Claim;
use crate::search::{Table, has_table};

/// One entrant's attempts at one instance.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Passes {
    /// The first with each outcome. A solver that is wrong in only one pass is still wrong.
    attempts: SmallVec<[Attempt; 1]>,
    times: SmallVec<[Option<u64>; 3]>,
}

impl Passes {
    pub fn only(attempt: Attempt) -> Self {
        Self { times: smallvec![attempt.time_ns], attempts: smallvec![attempt] }
    }

    #[inline]
    pub fn add(&mut self, attempt: Attempt) {
        self.times.push(attempt.time_ns);
        if self.attempts.iter().all(|earlier| earlier.outcome != attempt.outcome) {
            self.attempts.push(attempt);
        }
    }

    pub fn count(&self) -> usize {
        self.times.len()
    }

    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    #[inline]
    fn median_time(&self) -> Option<u64> {
        timing::median(&mut self.times.iter().flatten().copied().collect::<SmallVec<[u64; 8]>>())
    }
}

/// Attempts that are not in any row yet, by the place of their instance and then by entrant.
pub type Unwritten = BTreeMap<u64, Vec<Passes>>;

pub struct Chunk {
    /// The place of the first record in the whole run.
    pub first: u64,
    pub records: Vec<Record>,
    /// By entrant, then by record.
    pub passes: Vec<Vec<Passes>>,
    /// By record, where the reference solver was asked: its answer, if it found one.
    pub references: BTreeMap<usize, Option<Claim>>,
}

impl Chunk {
    pub fn new(first: u64, entrants: usize) -> Self {
        Self { first, records: Vec::new(), passes: vec![Vec::new(); entrants], references: BTreeMap::new() }
    }

    /// Keeps the records that can be checked, from the first on and in whole batches.
    pub fn cut_to_checkable(&mut self, entrants: &[Entrant], batch: usize) {
        let unattempted =
            self.passes.iter().filter_map(|column| column.iter().position(|passes| passes.count() == 0));
        let gap = unattempted.chain(self.in_need_of_reference(entrants).next()).min();
        self.records.truncate(gap.map_or(usize::MAX, |gap| gap / batch * batch));
    }

    /// The records on which an answer under test has nothing to check it, and the reference has not been asked.
    pub fn in_need_of_reference(&self, entrants: &[Entrant]) -> impl Iterator<Item = usize> {
        let is_in_need = move |&index: &usize| {
            let size = self.records[index].instance.size();
            if has_table(size) || self.references.contains_key(&index) {
                return false;
            }
            let mut under_test =
                entrants.iter().zip(&self.passes).filter(|(entrant, _)| entrant.source.witness.is_none());
            under_test.any(|(entrant, column)| {
                let evidence = self.check(index, None, entrants).evidence;
                // A file is scored by depth, which its wrong and missing answers need too.
                let lacks_depth =
                    entrant.file().is_some() && !size.is_large() && evidence.optimal().is_none();
                lacks_depth
                    || column[index]
                        .attempts
                        .iter()
                        .any(|attempt| evidence.is_open(&entrant.source, &attempt.outcome))
            })
        };
        (0..self.records.len()).filter(is_in_need)
    }

    pub fn unwritten(&self) -> impl Iterator<Item = (u64, Vec<Passes>)> {
        let row = |index: usize| self.passes.iter().map(|column| column[index].clone()).collect();
        (self.first..).zip((0..self.passes[0].len()).map(row))
    }

    /// The exact answers, where a table has them. They are looked up in one loop, to wait on memory together.
    pub fn look_up(&self, tables: &[Arc<Table>]) -> Vec<Option<Claim>> {
        let answer = |record: &Record| {
            let table = tables.iter().find(|table| table.size() == record.instance.size())?;
            Some(table.answer(record.instance).into())
        };
        self.records.iter().map(answer).collect()
    }

    #[inline]
    pub fn check<'a>(
        &'a self,
        index: usize,
        exact: Option<&'a Claim>,
        entrants: &'a [Entrant],
    ) -> Checked<'a> {
        let answers = entrants.iter().zip(&self.passes).flat_map(|(Entrant { source, .. }, column)| {
            let claims = column[index].attempts.iter().filter_map(|attempt| attempt.outcome.claim());
            claims.map(move |claim| Statement { source, claim })
        });
        let exact = exact.map(|claim| Statement { source: Source::TABLE, claim });
        let reference = self.references.get(&index).and_then(Option::as_ref);
        let reference = reference.map(|claim| Statement { source: Source::REFERENCE, claim });
        let evidence = Evidence::new(&self.records[index], exact.into_iter().chain(reference).chain(answers));
        Checked { evidence, index, chunk: self, entrants }
    }
}

/// One instance, with all that is known of it.
pub struct Checked<'a> {
    pub evidence: Evidence<'a>,
    index: usize,
    chunk: &'a Chunk,
    entrants: &'a [Entrant],
}

impl Checked<'_> {
    /// Its place in the whole run.
    pub fn place(&self) -> u64 {
        self.chunk.first + self.index as u64
    }

    /// An entrant's worst attempt and its verdict. The time of an answer is the median over the passes.
    #[inline]
    pub fn attempt(&self, entrant: usize) -> (Attempt, Verdict) {
        let (source, passes) = (&self.entrants[entrant].source, &self.chunk.passes[entrant][self.index]);
        let judged =
            passes.attempts.iter().map(|attempt| (attempt, self.evidence.verdict(source, &attempt.outcome)));
        let badness = |(attempt, verdict): &(&Attempt, Verdict)| {
            let claim = attempt.outcome.claim();
            (verdict.blames_solver(), claim.is_none(), claim.and_then(Claim::length))
        };
        let (attempt, verdict) = judged.rev().max_by_key(badness).expect("every entrant has attempted it");
        let is_answer = matches!(attempt.outcome, Outcome::Answer(_));
        (
            Attempt {
                time_ns: if is_answer { passes.median_time() } else { attempt.time_ns },
                ..attempt.clone()
            },
            verdict,
        )
    }

    /// The failure of the first entrant, if it is one that has to answer.
    #[inline]
    pub fn strict_failure(&self) -> Option<Failure> {
        self.evidence.strict_failure(&self.entrants[0].source, &self.attempt(0).0)
    }

    /// The records that an entrant was given together with this one.
    pub fn batch(&self, entrant: usize) -> &[Record] {
        let len = self.entrants[entrant].batch();
        self.chunk.records.chunks(len).nth(self.index / len).unwrap_or_default()
    }
}
