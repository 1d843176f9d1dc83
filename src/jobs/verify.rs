//! `verify`'s job: holding algorithms to the table on every case of a size, or on a sample of every depth.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::check::Failure;
use crate::dataset::{Cases, Label, Random, Record};
use crate::puzzle::{Instance, Size};
use crate::run::Contender;
use crate::run::Entrant;
use crate::run::Pipeline;
use crate::run::Policy;
use crate::run::{Checked, Tagged};
use crate::search::{Algorithm, Budget, Goals, Setup};

/// How long the complete checks may take together, unless all are asked for.
const COMPLETE_CHECKS: Duration = Duration::from_secs(65);
/// How long each sample takes.
const SAMPLE: Duration = Duration::from_millis(1500);
/// How many cases of each depth are tried to learn an algorithm's speed, time allowing.
const TRIAL_ROUNDS: [usize; 2] = [1, 32];

pub struct Verifier<'a> {
    pub size: Size,
    pub cases: &'a Cases,
    pub setup: &'a Setup,
    pub budget: Arc<Budget>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Complete,
    /// This many cases of each depth, or all that it has.
    Sampled(usize),
}

pub struct Verified {
    pub name: String,
    pub coverage: Coverage,
    /// Whether each case was tried again with its tiles renamed.
    pub renamed: bool,
    /// How many canonical cases were tried, and whether that was all that were meant to be.
    pub cases: usize,
    pub cut_short: bool,
    pub failures: usize,
    pub shallowest_failure: Option<Failure>,
    pub elapsed: Duration,
    /// How long a complete check would take.
    forecast: Duration,
}

/// Tags from this on mark the extra cases: renamed and unsolvable ones.
const EXTRA: usize = 1 << 16;

#[derive(Default)]
struct Tally {
    cases: usize,
    failures: usize,
    shallowest_failure: Option<Failure>,
    forecast_ns: f64,
}

impl Tally {
    /// `weight` is the number of cases that this one stands for.
    fn add(&mut self, checked: &Checked, weight: f64) {
        let (cases, failure) = (usize::from(checked.tagged.tag < EXTRA), checked.strict_failure(0));
        let forecast_ns = checked.time_ns(0) as f64 * weight;
        self.append(Self {
            cases,
            failures: failure.is_some().into(),
            shallowest_failure: failure,
            forecast_ns,
        });
    }

    fn append(&mut self, later: Self) {
        self.cases += later.cases;
        self.failures += later.failures;
        self.shallowest_failure = self.shallowest_failure.take().or(later.shallowest_failure);
        self.forecast_ns += later.forecast_ns;
    }
}

impl Verifier<'_> {
    /// Checks completely as many algorithms as time allows, the quickest first, or all of them if `full`.
    pub fn verify(&self, algorithms: &[&Algorithm], full: bool) -> Result<Vec<Verified>> {
        if full {
            return algorithms.iter().map(|algorithm| self.check(algorithm, Coverage::Complete)).collect();
        }
        let mut results =
            algorithms.iter().map(|algorithm| self.trial(algorithm)).collect::<Result<Vec<_>>>()?;
        let mut order: Vec<_> = (0..results.len()).collect();
        order.sort_by_key(|&index| results[index].forecast);
        let mut time_left = COMPLETE_CHECKS;
        for index in order {
            let trial = &results[index];
            let coverage = match trial.coverage {
                _ if trial.cut_short => continue,
                Coverage::Sampled(rounds) if trial.forecast > time_left => Coverage::Sampled(
                    rounds.max((SAMPLE.div_duration_f64(trial.elapsed) * rounds as f64) as usize),
                ),
                _ => Coverage::Complete,
            };
            let result = self.check(algorithms[index], coverage)?;
            if coverage == Coverage::Complete {
                time_left = time_left.saturating_sub(result.elapsed);
            }
            // A failure that does not come back is still a failure.
            if result.failures > 0 || trial.failures == 0 {
                results[index] = result;
            }
        }
        Ok(results)
    }

    fn trial(&self, algorithm: &Algorithm) -> Result<Verified> {
        let [few, more] = TRIAL_ROUNDS;
        let first = self.check(algorithm, Coverage::Sampled(few))?;
        let is_enough = first.failures > 0 || first.elapsed * more as u32 > SAMPLE / 2;
        if is_enough { Ok(first) } else { self.check(algorithm, Coverage::Sampled(more)) }
    }

    fn check(&self, algorithm: &Algorithm, coverage: Coverage) -> Result<Verified> {
        let goals = [Goals::all(self.size)];
        let entrant = Entrant::new(&Contender::Algorithm(algorithm.clone()), &goals, self.setup)?;
        let policy = Policy { repeats: 1, halt_on_mishap: true, deadline: None };
        let mut pipeline = Pipeline::new(vec![entrant], &goals, self.setup, self.budget.clone(), policy);

        let (name, renamed) = (algorithm.name().to_owned(), !algorithm.canonical);
        let per_depth = |depth| self.count(depth, coverage);
        let planned: usize = (0..=self.cases.deepest()).map(per_depth).sum();
        self.setup.progress.begin(&name, (planned * (1 + usize::from(renamed))) as u64);
        let started = Instant::now();
        let mut tally = Tally::default();
        pipeline.run(self.records(coverage, renamed).map(Ok), false, &*self.setup.progress, |chunk| {
            let blocks = chunk.check(Tally::default, |block, checked| {
                let depth = checked.tagged.tag % EXTRA;
                block.add(checked, self.cases.at(depth).len() as f64 / per_depth(depth) as f64);
            });
            blocks.into_iter().for_each(|block| tally.append(block));
            Ok(ControlFlow::Continue(()))
        })?;
        let Tally { cases, failures, shallowest_failure, forecast_ns } = tally;
        let threads =
            rayon::current_num_threads().min(std::thread::available_parallelism().map_or(1, usize::from));
        let forecast = Duration::from_nanos(forecast_ns as u64) / threads as u32;
        let (cut_short, elapsed) = (cases < planned, started.elapsed());
        Ok(Verified {
            name,
            coverage,
            renamed,
            cases,
            cut_short,
            failures,
            shallowest_failure,
            elapsed,
            forecast,
        })
    }

    fn count(&self, depth: usize, coverage: Coverage) -> usize {
        let all = self.cases.at(depth).len();
        if let Coverage::Sampled(most) = coverage { all.min(most) } else { all }
    }

    /// The cases, shallowest first and tagged with their depths, and then an unsolvable pair for each goal.
    fn records(&self, coverage: Coverage, renamed: bool) -> impl Iterator<Item = Tagged> {
        let tagged =
            |tag, instance| Tagged { tag, record: Record { id: Label::default(), instance, expected: None } };
        let solvable = (0..=self.cases.deepest()).flat_map(move |depth| {
            let (numbers, count) = (self.cases.at(depth), self.count(depth, coverage));
            (0..count).flat_map(move |index| {
                // One case from each equal stretch of the depth: no case twice, and every case in a complete check.
                let [first, end] = [index, index + 1].map(|index| index * numbers.len() / count);
                let mut random = Random::new(depth as u64, index as u64);
                let case = self.cases.get(numbers.start + first + random.below(end - first));
                std::iter::once(tagged(depth, case))
                    .chain(renamed.then(|| tagged(EXTRA + depth, random.renamed(case))))
            })
        });
        let unsolvable = Goals::all(self.size).iter().map(move |goal| {
            let mut random = Random::new(0, goal.blank() as u64);
            let start = random.instance(goal).start().with_other_parity();
            tagged(EXTRA, random.renamed(Instance::towards(goal, start.packed())))
        });
        solvable.chain(unsolvable)
    }
}
