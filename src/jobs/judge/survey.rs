//! Counting all the failures of a program that is known to have some.
//!
//! One failure may spoil every answer after it, so a case counts only if it also fails alone, and the
//! cases after it get a new process.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use super::Judge;
use super::counterexample::Retrial;
use crate::check::{Failure, Source};
use crate::puzzle::Instance;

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
            failure.against.as_ref().and_then(|(_, claim)| claim.length()).unwrap_or(u64::MAX)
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

    fn and(mut self, other: Self) -> Self {
        self.cases += other.cases;
        other.kinds.into_iter().for_each(|(headline, kind)| self.add(headline, kind));
        self
    }

    /// Counts the failures among some cases, and returns whether there were any.
    fn search(&mut self, retrial: &mut Retrial, mut cases: &[Instance]) -> Result<bool> {
        let mut any = false;
        while !cases.is_empty()
            && let Some(example) = retrial.run(cases)?
        {
            any = true;
            let (suspect, later) = (&cases[example.failing..=example.failing], &cases[example.failing + 1..]);
            let alone = if cases.len() == 1 {
                Some(example.failure.clone())
            } else {
                retrial.run(suspect)?.map(|alone| alone.failure)
            };
            if let Some(failure) = alone {
                self.add(failure.headline(), Kind { count: 1, shallowest: failure });
                cases = later;
                continue;
            }
            // Output that was never flushed hides where a process died, and state may take two cases to show.
            let (first, second) = cases.split_at(cases.len() / 2);
            if !(self.search(retrial, first)? | self.search(retrial, second)?) {
                self.add(
                    format!("{}, only after other cases", example.failure.headline()),
                    Kind { count: 1, shallowest: example.failure },
                );
            }
            break;
        }
        Ok(any)
    }
}

impl Judge<'_> {
    pub(super) fn survey(&self, source: &Source) -> Result<Survey> {
        let (reference, (records, count)) = (self.reference()?, self.records()?);
        self.setup.progress.begin("counting the failures", count.unwrap_or(0));
        let mut cases = records.map(|record| record.instance).take_while(|_| !self.program.stop.is_raised());
        let batch = || {
            Some(cases.by_ref().take(self.format.batch).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
        };
        let search = |batch: Vec<_>| {
            let mut survey = Survey { cases: batch.len() as u64, ..Survey::default() };
            survey.search(&mut Retrial::new(self, source, &reference), &batch)?;
            self.setup.progress.advance(survey.cases);
            Ok(survey)
        };
        std::iter::from_fn(batch).par_bridge().map(search).try_reduce(Survey::default, |a, b| Ok(a.and(b)))
    }
}
