//! `judge`'s job: finding the smallest input on which a program fails.

mod cases;
mod counterexample;
mod schedule;
mod survey;
pub mod traps;
mod trial;

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use counterexample::{Counterexample, Shrinking};
use schedule::{Batch, Schedule};
pub use survey::Survey;
use trial::{Examiner, Failed, Passed, Trial};

use crate::check::{IncidentNote, Outcome};
use crate::dataset::{Depths, Format, Generator};
use crate::program::Program;
use crate::puzzle::{Board, Instance, Promise};
use crate::runner::{Purpose, Usage};
use crate::search::{Goals, Prepared, Setup, fastest_for_many, has_table};
use crate::sync::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    AFewSeconds,
    Count(u64),
    All,
}

pub struct Judge<'a> {
    pub program: Program,
    pub format: Format,
    /// Without one, every case has a goal of its own.
    pub goal: Option<Board>,
    pub depths: Option<Depths>,
    /// Whether to count all failures, after the first has been shrunk.
    pub keep_going: bool,
    pub promise: Promise,
    pub seed: u64,
    pub amount: Amount,
    pub shrink_time: Option<Duration>,
    pub setup: &'a Setup,
    /// Hears how many cases have been given so far.
    pub on_progress: &'a (dyn Fn(u64) + Sync),
}

pub struct Judgement {
    pub score: Score,
    pub reach: Option<Reach>,
    pub counterexample: Option<Counterexample>,
    pub survey: Option<Survey>,
}

/// How much of all that could be tried was. Cases that differ only in the names of their tiles count as one.
pub struct Reach {
    pub distinct: u64,
    pub all: u64,
    pub time_for_all: Duration,
}

#[derive(Default)]
pub struct Score {
    /// How many cases were passed or, after a failure, how many there are up to the end of its batch.
    pub cases: u64,
    /// How many were solved that need moves, how many of those not by a shortest path, and how many were given up.
    pub paths: u64,
    pub longer: u64,
    pub gave_up: u64,
    pub usage: Usage,
    pub remarks: Vec<IncidentNote>,
    /// Kept only where the reach is to be worked out.
    distinct: Option<HashSet<Instance>>,
    /// The earliest, with the place at which its batch ends.
    failed: Option<(u64, Failed)>,
}

impl Score {
    /// Giving up is allowed by the promise `legal`, but a program that does nothing else has shown nothing.
    pub fn only_gave_up(&self) -> bool {
        self.gave_up > 0 && self.paths == 0
    }

    fn add(&mut self, batch: &Batch, trial: Trial) {
        for Passed { instance, outcome, optimal } in trial.passed {
            self.cases += 1;
            if let Outcome::Answer(claim) = outcome {
                self.paths += u64::from(optimal > Some(0));
                self.longer += u64::from(claim.length() > optimal);
            } else {
                self.gave_up += 1;
            }
            if let Some(distinct) = &mut self.distinct {
                distinct.insert(instance.canonical());
            }
        }
        self.usage = self.usage.max(trial.usage);
        for remark in trial.remarks {
            if self.remarks.iter().all(|known| known.kind != remark.note.kind) {
                self.remarks.push(remark.note);
            }
        }
        if let Some(failed) = trial.failed
            && self.failed.as_ref().is_none_or(|&(end, _)| batch.end() < end)
        {
            self.failed = Some((batch.end(), failed));
        }
    }
}

impl Judge<'_> {
    fn reference(&self) -> Result<Prepared> {
        fastest_for_many(self.goal.map_or(Goals::all(self.format.size), Goals::of), self.setup)
    }

    pub fn run(&self) -> Result<Judgement> {
        let (reference, schedule) = (self.reference()?, Schedule::new(self, "judging")?);
        let has_reach = has_table(self.format.size) && self.amount != Amount::All;
        let score = Mutex::new(Score { distinct: has_reach.then(HashSet::new), ..Score::default() });
        let started = Instant::now();
        schedule.share_out(&reference, |examiner, batch| {
            let mut place = batch.first;
            let goes_on = |cases: usize| {
                let is_due = schedule.begin(place, cases);
                place += cases as u64;
                is_due
            };
            if let Some(trial) = examiner.trial_while(&batch.cases, Purpose::Timed, goes_on)? {
                if trial.failed.is_some() {
                    schedule.end_at(batch.end());
                }
                lock(&score).add(batch, trial);
            }
            Ok(())
        })?;

        let mut score = std::mem::take(&mut *lock(&score));
        let Some((end, failed)) = score.failed.take() else {
            let reach = self.reach(&score, started.elapsed())?;
            return Ok(Judgement { score, reach, counterexample: None, survey: None });
        };
        let purpose = failed.purpose;
        let counterexample = Some(counterexample::shrink(&mut Examiner::new(self, &reference), failed)?);
        let survey = self.keep_going.then(|| self.survey(&reference, purpose)).transpose()?;
        Ok(Judgement { score: Score { cases: end, ..score }, reach: None, counterexample, survey })
    }

    fn reach(&self, score: &Score, elapsed: Duration) -> Result<Option<Reach>> {
        let Some(distinct) = &score.distinct else { return Ok(None) };
        let all: u64 = self.all()?.iter().map(Generator::count).sum();
        let time_for_all = elapsed.mul_f64(all as f64 / score.cases.max(1) as f64);
        Ok(Some(Reach { distinct: distinct.len() as u64, all, time_for_all }))
    }
}
