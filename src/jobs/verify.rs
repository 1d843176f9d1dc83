//! `verify`'s job: holding an algorithm to the table on every case of a size, or on a sample of every depth.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::check::{Failure, Status};
use crate::dataset::{Cases, Label, Random, Record};
use crate::puzzle::{Instance, Size};
use crate::run::{Checked, Entrant, Pipeline, Policy, Sink};
use crate::search::{Algorithm, Budget, Goals, Limit, Pace, Setup};

pub struct Verifier<'a> {
    pub size: Size,
    pub cases: &'a Cases,
    pub setup: &'a Setup,
    pub budget: Arc<Budget>,
    /// Whether no algorithm is sampled.
    pub full: bool,
}

#[derive(Default)]
pub struct Verified {
    /// The most cases that were taken of each depth, unless it was all.
    pub sample: Option<usize>,
    /// Whether each case was tried again with its tiles renamed.
    pub renamed: bool,
    /// How many canonical cases were tried, and whether that was less than planned.
    pub cases: usize,
    pub cut_short: bool,
    pub failures: usize,
    pub shallowest_failure: Option<Failure>,
    /// How many solves there were, and in how many it gave up.
    pub solves: usize,
    pub gave_up: usize,
    /// Whether it found a path for any case that needs moves.
    has_found_a_path: bool,
    pub elapsed: Duration,
}

impl Verified {
    /// The promise `legal` lets a solver give up, but one that does nothing else has shown nothing.
    pub fn only_gave_up(&self) -> bool {
        self.gave_up > 0 && !self.has_found_a_path
    }

    pub fn passed(&self) -> bool {
        self.failures == 0 && !self.cut_short && !self.only_gave_up()
    }
}

impl Sink for Verified {
    fn take<'a>(&mut self, instances: impl Iterator<Item = Checked<'a>>) -> Result<ControlFlow<()>> {
        for checked in instances {
            self.solves += 1;
            let instance = checked.evidence.record.instance;
            match checked.attempt(0).0.outcome.status() {
                Status::GaveUp => self.gave_up += 1,
                Status::Solved if instance.start() != instance.goal() => self.has_found_a_path = true,
                _ => {}
            }
            if let Some(failure) = checked.strict_failure() {
                self.failures += 1;
                self.shallowest_failure.get_or_insert(failure);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Verifier<'_> {
    pub fn verify(&self, algorithm: &Algorithm) -> Result<Verified> {
        let goals = Goals::all(self.size);
        let entrants = &[Entrant::algorithm(algorithm, &[goals], self.setup, &self.budget)?];
        let (sample, renamed) = (self.sample(algorithm.pace()), !algorithm.is_canonical());
        let mut verified = Verified { sample, renamed, ..Verified::default() };
        let planned: usize = (0..=self.cases.deepest()).map(|depth| self.count(depth, sample)).sum();
        let tries = 1 + usize::from(renamed);

        self.setup.progress.begin(algorithm.name(), (planned * tries) as u64);
        let (goals, stop, started) = (&goals.iter().collect::<Vec<_>>(), &self.budget.stop, Instant::now());
        let record = |instance| Ok(Record { id: Label::default(), instance, expected: None });
        Pipeline { entrants, policy: Policy::Checking, goals, setup: self.setup, stop }
            .run(self.instances(sample, renamed).map(record), &mut verified)?;
        ensure!(!stop.is_raised(), Limit::Interrupted);
        let cases = planned.min(verified.solves.div_ceil(tries));
        Ok(Verified { cases, cut_short: cases < planned, elapsed: started.elapsed(), ..verified })
    }

    /// What is proved must not depend on the machine, so this looks at no clock.
    fn sample(&self, pace: Pace) -> Option<usize> {
        match (pace, self.size.cells()) {
            _ if self.full => None,
            (Pace::Instant, _) | (Pace::Quick, ..=9) | (Pace::Slow, ..=6) => None,
            (Pace::Quick, _) => Some(50),
            (Pace::Slow, ..=9) => Some(20),
            (Pace::Slow, _) => Some(2),
        }
    }

    fn count(&self, depth: usize, sample: Option<usize>) -> usize {
        self.cases.at(depth).len().min(sample.unwrap_or(usize::MAX))
    }

    /// The cases, shallowest first, and then an unsolvable pair for each goal.
    fn instances(&self, sample: Option<usize>, renamed: bool) -> impl Iterator<Item = Instance> + Send {
        let solvable = (0..=self.cases.deepest()).flat_map(move |depth| {
            let (numbers, count) = (self.cases.at(depth), self.count(depth, sample));
            (0..count).flat_map(move |index| {
                // One case from each equal stretch of the depth: no case twice, and every case in a complete check.
                let [first, end] = [index, index + 1].map(|index| index * numbers.len() / count);
                let mut random = Random::new(depth as u64, index as u64);
                let case = self.cases.get(numbers.start + first + random.below(end - first));
                std::iter::once(case).chain(renamed.then(|| random.renamed(case)))
            })
        });
        let unsolvable = Goals::all(self.size).iter().map(move |goal| {
            let mut random = Random::new(0, goal.blank() as u64);
            let start = random.instance(goal).start().with_other_parity();
            random.renamed(Instance::towards(goal, start))
        });
        solvable.chain(unsolvable)
    }
}
