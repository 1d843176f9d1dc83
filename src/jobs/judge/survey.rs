//! Counting all the failures of a program that is known to have some.
//!
//! One failure may spoil every answer after it, so a case counts only if it also fails alone, and the
//! cases after it get a new process.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;

use super::Judge;
use super::schedule::Schedule;
use super::trial::{Examiner, Failed};
use crate::check::Failure;
use crate::puzzle::Instance;
use crate::runner::Purpose;
use crate::search::Prepared;
use crate::sync::lock;

#[derive(Default)]
pub struct Survey {
    pub cases: u64,
    /// By headline.
    pub kinds: BTreeMap<String, Kind>,
}

pub struct Kind {
    pub count: u64,
    pub shallowest: Failure,
}

impl Survey {
    fn add(&mut self, headline: String, found: Kind) {
        let depth = |failure: &Failure| {
            failure.against.as_ref().and_then(|right| right.claim.length()).unwrap_or(u64::MAX)
        };
        let kind = self
            .kinds
            .entry(headline)
            .or_insert_with(|| Kind { count: 0, shallowest: found.shallowest.clone() });
        kind.count += found.count;
        if depth(&found.shallowest) < depth(&kind.shallowest) {
            kind.shallowest = found.shallowest;
        }
    }

    fn absorb(&mut self, other: Self) {
        self.cases += other.cases;
        other.kinds.into_iter().for_each(|(headline, kind)| self.add(headline, kind));
    }

    /// Counts the failures among some cases, and returns whether there were any.
    fn search(&mut self, examiner: &mut Examiner, mut cases: &[Instance], purpose: Purpose) -> Result<bool> {
        let mut any = false;
        while !cases.is_empty()
            && let Some(failed) = first_failure(examiner, cases, purpose)?
        {
            any = true;
            let (suspect, later) = (&cases[failed.place..=failed.place], &cases[failed.place + 1..]);
            let alone = if failed.input == suspect {
                Some(failed.failure.clone())
            } else {
                first_failure(examiner, suspect, failed.purpose)?.map(|alone| alone.failure)
            };
            if let Some(failure) = alone {
                self.add(failure.headline(), Kind { count: 1, shallowest: failure });
                cases = later;
                continue;
            }
            // Output that was never flushed hides where a process died, and state may take two cases to show.
            let (first, second) = cases.split_at(cases.len() / 2);
            let is_found = cases.len() > 1
                && (self.search(examiner, first, purpose)? | self.search(examiner, second, purpose)?);
            if !is_found {
                let headline = format!("{}, only after other cases", failed.failure.headline());
                self.add(headline, Kind { count: 1, shallowest: failed.failure });
            }
            break;
        }
        Ok(any)
    }
}

fn first_failure(examiner: &mut Examiner, cases: &[Instance], purpose: Purpose) -> Result<Option<Failed>> {
    Ok(examiner.trial(cases, purpose)?.and_then(|trial| trial.failed))
}

impl Judge<'_> {
    pub(super) fn survey(&self, reference: &Prepared, purpose: Purpose) -> Result<Survey> {
        let (schedule, whole) =
            (Schedule::new(self, "counting the failures")?, Mutex::new(Survey::default()));
        schedule.share_out(reference, |examiner, batch| {
            if schedule.begin(batch.first, batch.cases.len()) {
                let mut survey = Survey { cases: batch.cases.len() as u64, ..Survey::default() };
                survey.search(examiner, &batch.cases, purpose)?;
                lock(&whole).absorb(survey);
            }
            Ok(())
        })?;
        Ok(std::mem::take(&mut *lock(&whole)))
    }
}
