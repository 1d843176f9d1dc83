//! From a batch that failed to the smallest input that fails.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::cases::on_the_way;
use super::{Judge, SOLVER};
use crate::check::{Entry, Evidence, Failure, Outcome};
use crate::dataset::{Label, Record};
use crate::program::{Program, Shrinker};
use crate::puzzle::{Answer, Claim, Instance};
use crate::search::{Budget, Limit, Session, fastest_for_many};

/// With other cases beside it, every candidate takes a process of its own, so fewer are tried.
const CANDIDATES_IN_COMPANY: usize = 200;

pub struct Counterexample {
    pub cases: Vec<Instance>,
    pub answers: Vec<Answer>,
    pub output: Vec<u8>,
    /// The place of the first case that fails, and how it does.
    pub failing: usize,
    pub failure: Failure,
    pub shrinking: Shrinking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrinking {
    Finished {
        passes_alone: bool,
    },
    OutOfTime,
    /// The input passed when it was given again, and the output is that of the time it passed.
    NotRepeatable,
}

impl Judge<'_> {
    pub(super) fn shrink(
        &self,
        batch: Vec<Instance>,
        failing: usize,
        failure: Failure,
    ) -> Result<Counterexample> {
        self.setup.progress.begin("shrinking the failure", 0);
        let solver = fastest_for_many(self.format().size).prepare(self.goals(), self.setup)?;
        let session = || solver.session(Budget::unlimited());
        let (mut examiner, mut reference) =
            (Examiner { program: &self.program, reference: session(), latest: None }, session());
        // Halving a batch down to the case that hangs waits out the time limit at each step.
        let waits = if failure.outcome == Outcome::Limit(Limit::Time) { 10 } else { 0 };
        let usual_time = Duration::from_secs(10) + waits * self.program.time_limit;
        let first_failure = |cases: &[Instance]| examiner.first_failure(cases);
        let mut shrinker = Shrinker {
            first_failure,
            batch: self.format().batch,
            deadline: Instant::now() + self.shrink_time.unwrap_or(usual_time),
        };

        let mut cases = shrinker.fewest_cases(batch, failing)?;
        for place in (0..cases.len()).rev() {
            // The boards along its own path are a quick way down. Then all that are shallower still are tried.
            let on_the_way = on_the_way(cases[place], &reference.solve(cases[place])?);
            shrinker.replace(&mut cases, place, on_the_way.into_iter())?;
            if !shrinker.is_out_of_time() {
                let most = if cases.len() == 1 { usize::MAX } else { CANDIDATES_IN_COMPANY };
                let shallower = self.shallower(cases[place], &reference.solve(cases[place])?)?;
                shrinker.replace(&mut cases, place, shallower.take(most))?;
            }
        }
        let in_time = !shrinker.is_out_of_time();

        // A hang is not waited for again if it has just been seen.
        let seen = examiner.latest.take().filter(|process| process.cases == cases);
        let Process { cases, answers, output, failure: repeated } =
            seen.map_or_else(|| examiner.run(&cases), Ok)?;
        let shrinking = match &repeated {
            None => Shrinking::NotRepeatable,
            Some(_) if !in_time => Shrinking::OutOfTime,
            &Some((failing, _)) => Shrinking::Finished {
                passes_alone: cases.len() > 1 && examiner.first_failure(&[cases[failing]])?.is_none(),
            },
        };
        let (failing, failure) = repeated.unwrap_or((failing.min(cases.len() - 1), failure));
        Ok(Counterexample { cases, answers, output, failing, failure, shrinking })
    }
}

/// Runs one process at a time, and holds it to the reference's answers.
struct Examiner<'a> {
    program: &'a Program,
    reference: Session,
    /// The latest process that failed.
    latest: Option<Process>,
}

struct Process {
    cases: Vec<Instance>,
    answers: Vec<Answer>,
    output: Vec<u8>,
    failure: Option<(usize, Failure)>,
}

impl Examiner<'_> {
    fn first_failure(&mut self, cases: &[Instance]) -> Result<Option<usize>> {
        let process = self.run(cases)?;
        let failing = process.failure.as_ref().map(|&(failing, _)| failing);
        if failing.is_some() {
            self.latest = Some(process);
        }
        Ok(failing)
    }

    fn run(&mut self, cases: &[Instance]) -> Result<Process> {
        let batch = self.program.answer(cases)?;
        ensure!(!self.program.stop.is_raised(), Limit::Interrupted);
        let answers = cases.iter().map(|&case| self.reference.solve(case)).collect::<Result<Vec<_>, _>>()?;
        let failure = (0..cases.len()).find_map(|place| {
            Some((place, self.failure(cases[place], &answers[place], &batch.outcomes[place])?))
        });
        Ok(Process { cases: cases.to_vec(), answers, output: batch.output, failure })
    }

    fn failure(&self, instance: Instance, answer: &Answer, outcome: &Outcome) -> Option<Failure> {
        let (exact, entries) =
            (Claim::from(answer.clone()), [Entry { outcome, promise: self.program.promise }]);
        let verdict = Evidence::new(instance, Some(&exact), None, &entries).ruling(0).verdict;
        outcome.fails_strictly(verdict).then(|| Failure {
            record: Record { id: Label::default(), instance, expected: None },
            solver: SOLVER.to_owned(),
            outcome: outcome.clone(),
            verdict,
            against: Some(("the reference".to_owned(), exact)),
        })
    }
}
