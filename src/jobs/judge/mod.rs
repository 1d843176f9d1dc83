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
use crate::puzzle::Claim;
use crate::run::Pipeline;
use crate::run::Policy;
use crate::run::{Checked, Tagged};
use crate::run::{Engine, Entrant};
use crate::search::{Budget, Goals, Limits, Setup};

/// How long uniform cases are tried when no amount is asked for.
const A_FEW_SECONDS: Duration = Duration::from_secs(3);
const SOLVER: &str = "the program";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    AFewSeconds,
    Count(u64),
    All,
}

pub struct Judge<'a> {
    pub program: Program,
    pub seed: u64,
    pub amount: Amount,
    pub shrink_time: Option<Duration>,
    pub setup: &'a Setup,
}

#[derive(Default)]
pub struct Judgement {
    /// How many cases were given, up to the end of the batch that failed.
    pub cases: u64,
    /// How many paths were accepted though they are not shortest.
    pub longer: u64,
    pub usage: Usage,
    pub counterexample: Option<Counterexample>,
}

impl Judge<'_> {
    fn format(&self) -> &'static Format {
        self.program.format
    }

    fn goals(&self) -> Goals {
        self.format().goal_board().map_or(Goals::all(self.format().size), Goals::of)
    }

    pub fn run(&self) -> Result<Judgement> {
        let entrant = Entrant {
            name: SOLVER.to_owned(),
            engine: Engine::Program(self.program.clone()),
            setup: Duration::ZERO,
        };
        let policy = Policy { repeats: 1, halt_on_mishap: true, deadline: None };
        let budget = Budget::new(Limits::default(), self.program.stop.clone());
        let mut pipeline = Pipeline::new(vec![entrant], &[self.goals()], self.setup, budget, policy);

        let generators = self.generators()?;
        let (batch, started) = (self.format().batch, Instant::now());
        let (planned, sweep) = match self.amount {
            Amount::Count(count) => (count, count),
            Amount::All => [generators.iter().map(Generator::count).sum(); 2].into(),
            Amount::AFewSeconds => {
                (u64::MAX, generators[..generators.len() - 1].iter().map(Generator::count).sum())
            }
        };
        self.setup.progress.begin("judging", if planned == u64::MAX { 0 } else { planned });
        let mut records = (1..=planned).zip(generators.into_iter().flat_map(Generator::into_records)).map(
            |(number, record)| Ok(Tagged { tag: 0, record: Record { id: Label::number(number), ..record } }),
        );

        // The sweep of depths is always finished, however slow the program is.
        let (mut judgement, mut failed) = (Judgement::default(), None);
        let whole_batches = sweep.div_ceil(batch as u64).saturating_mul(batch as u64);
        for (count, deadline) in [(whole_batches as usize, None), (usize::MAX, Some(started + A_FEW_SECONDS))]
        {
            pipeline.scheduler.policy.deadline = deadline;
            pipeline.run(records.by_ref().take(count), false, &*self.setup.progress, |chunk| {
                let blocks = chunk.check(Block::default, Block::add);
                judgement.longer += blocks.iter().map(|block| block.longer).sum::<u64>();
                let Some((index, failure)) = blocks.into_iter().find_map(|block| block.first_failure) else {
                    judgement.cases += chunk.records.len() as u64;
                    return Ok(ControlFlow::Continue(()));
                };
                let cases = chunk.records.chunks(batch).nth(index / batch).unwrap_or_default();
                judgement.cases += (index / batch * batch + cases.len()) as u64;
                failed = Some((
                    cases.iter().map(|tagged| tagged.record.instance).collect(),
                    index % batch,
                    failure,
                ));
                Ok(ControlFlow::Break(()))
            })?;
            if failed.is_some() {
                break;
            }
        }
        judgement.usage = pipeline.scheduler.usage();
        judgement.counterexample =
            failed.map(|(cases, failing, failure)| self.shrink(cases, failing, failure)).transpose()?;
        Ok(judgement)
    }
}

fn is_longer(checked: &Checked) -> bool {
    let length = checked.attempt(0).outcome.claim().and_then(Claim::length);
    checked.evidence.best().is_some_and(|best| length > best.claim.length())
}

/// What a block of checked cases comes to.
#[derive(Default)]
struct Block {
    longer: u64,
    /// With its place in the chunk.
    first_failure: Option<(usize, Failure)>,
}

impl Block {
    fn add(&mut self, checked: &Checked) {
        self.longer += u64::from(is_longer(checked));
        if self.first_failure.is_none() {
            self.first_failure = checked.strict_failure(0).map(|failure| (checked.index, failure));
        }
    }
}
