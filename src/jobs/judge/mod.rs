//! `judge`'s job: finding the smallest input on which a program fails.

mod cases;
mod counterexample;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use counterexample::{Counterexample, Shrinking};

use crate::check::Failure;
use crate::dataset::{Format, Generator, Label, Record};
use crate::program::{Program, Usage};
use crate::puzzle::{Claim, Instance, Promise};
use crate::run::{Checked, Entrant, Pipeline, Policy, Sink};
use crate::search::Setup;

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
    pub format: &'static Format,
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
    pub counterexample: Option<Counterexample>,
}

/// The cases so far.
#[derive(Default)]
struct Score {
    cases: u64,
    longer: u64,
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
            let length = checked.attempt(0).0.outcome.claim().and_then(Claim::length);
            self.longer += u64::from(length > checked.evidence.optimal());
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Judge<'_> {
    pub fn run(&self) -> Result<Judgement> {
        let entrants =
            &[Entrant::program("the program", self.promise, self.program.clone(), self.format, self.setup)?];
        let generators = self.generators()?;
        let count = |generators: &[Generator]| generators.iter().map(Generator::count).sum();
        // The sweep of depths is always finished, however slow the program is.
        let (least, most) = match self.amount {
            Amount::Count(count) => (count, count),
            Amount::All => (count(&generators), count(&generators)),
            Amount::AFewSeconds => (count(&generators[..generators.len() - 1]), u64::MAX),
        };
        self.setup.progress.begin("judging", if least == most { most } else { 0 });
        let (batch, deadline) = (self.format.batch as u64, Instant::now() + A_FEW_SECONDS);
        let given =
            (0..most).take_while(|&given| given < least || given % batch != 0 || Instant::now() < deadline);
        let records = given.zip(generators.into_iter().flat_map(Generator::into_records));
        let records = records.map(|(given, record)| Ok(Record { id: Label::number(given + 1), ..record }));

        let (goals, stop) = (&self.format.goals().iter().collect::<Vec<_>>(), &self.program.stop);
        let mut score = Score::default();
        let seen = Pipeline { entrants, policy: Policy::Checking, goals, setup: self.setup, stop }
            .run(records, &mut score)?;
        let shrink = |(failure, batch, place)| self.shrink(batch, place, failure);
        let counterexample = score.failure.map(shrink).transpose()?;
        Ok(Judgement { cases: score.cases, longer: score.longer, usage: seen.usages[0], counterexample })
    }
}
