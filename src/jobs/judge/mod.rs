//! `judge`'s job: finding the smallest input on which a program fails.

mod cases;
mod counterexample;
mod survey;
pub mod traps;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use cases::Suite;
pub use counterexample::{Counterexample, Shrinking};
pub use survey::Survey;

use crate::check::Failure;
use crate::dataset::{Depths, Format, Generator, Label, Record};
use crate::program::{Program, Usage};
use crate::puzzle::{Board, Claim, Instance, Promise};
use crate::run::{Checked, Entrant, Pipeline, Policy, Sink};
use crate::search::{Goals, Setup, has_table};

/// How long uniform cases are tried when no amount is asked for.
const A_FEW_SECONDS: Duration = Duration::from_secs(3);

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
}

pub struct Judgement {
    /// How many cases were given, up to the end of the batch that failed.
    pub cases: u64,
    /// How many paths were accepted though they are not shortest.
    pub longer: u64,
    pub usage: Usage,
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

/// The cases so far.
#[derive(Default)]
struct Score {
    cases: u64,
    longer: u64,
    /// Kept only where the reach is to be worked out.
    distinct: Option<HashSet<Instance>>,
    /// With its batch, and its place in that.
    failure: Option<(Failure, Vec<Instance>, usize)>,
}

impl Sink for Score {
    fn take<'a>(&mut self, instances: impl Iterator<Item = Checked<'a>>) -> Result<ControlFlow<()>> {
        for checked in instances {
            if let Some(failure) = checked.strict_failure() {
                let (batch, place) = checked.batch(0);
                self.cases += (batch.len() - place) as u64;
                self.failure = Some((failure, batch.iter().map(|record| record.instance).collect(), place));
                return Ok(ControlFlow::Break(()));
            }
            self.cases += 1;
            if let Some(distinct) = &mut self.distinct {
                distinct.insert(checked.evidence.record.instance.canonical());
            }
            let length = checked.attempt(0).0.outcome.claim().and_then(Claim::length);
            self.longer += u64::from(length > checked.evidence.optimal());
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Judge<'_> {
    fn goals(&self) -> Goals {
        self.goal.map_or(Goals::all(self.format.size), Goals::of)
    }

    /// The cases that are to be given: whole batches until time is up, unless their number is set.
    fn records(&self) -> Result<(impl Iterator<Item = Record> + Send + use<>, Option<u64>)> {
        let Suite { records, sweep } = self.suite()?;
        let count = match self.amount {
            Amount::Count(count) => Some(count),
            Amount::All => Some(sweep),
            Amount::AFewSeconds => None,
        };
        let (batch, deadline) = (self.format.batch as u64, Instant::now() + A_FEW_SECONDS);
        let goes_on = move |&given: &u64| {
            count.map_or_else(
                || given < sweep || given % batch != 0 || Instant::now() < deadline,
                |count| given < count,
            )
        };
        let number = |(given, record)| Record { id: Label::number(given + 1), ..record };
        Ok(((0..).take_while(goes_on).zip(records).map(number), count))
    }

    pub fn run(&self) -> Result<Judgement> {
        let entrants =
            &[Entrant::batches("the program", self.promise, self.program.clone(), self.format, self.setup)?];
        let (records, count) = self.records()?;
        self.setup.progress.begin("judging", count.unwrap_or(0));
        let (goals, stop, started) =
            (&self.goals().iter().collect::<Vec<_>>(), &self.program.stop, Instant::now());
        let has_reach = has_table(self.format.size) && self.amount != Amount::All;
        let mut score = Score { distinct: has_reach.then(HashSet::new), ..Score::default() };
        let seen = Pipeline { entrants, policy: Policy::Checking, goals, setup: self.setup, stop }
            .run(records.map(Ok), &mut score)?;
        let Score { cases, longer, distinct, failure } = score;
        let elapsed = started.elapsed();
        let reach = distinct.filter(|_| failure.is_none()).map(|distinct| -> Result<_> {
            let all: u64 = self.all()?.iter().map(Generator::count).sum();
            Ok(Reach {
                distinct: distinct.len() as u64,
                all,
                time_for_all: elapsed.mul_f64(all as f64 / cases.max(1) as f64),
            })
        });
        let reach = reach.transpose()?;
        let source = &entrants[0].source;
        let counterexample =
            failure.map(|(failure, batch, place)| self.shrink(batch, place, failure)).transpose()?;
        let survey =
            (self.keep_going && counterexample.is_some()).then(|| self.survey(source)).transpose()?;
        Ok(Judgement { cases, longer, usage: seen.usages[0], reach, counterexample, survey })
    }
}
