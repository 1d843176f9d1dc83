//! From a batch that failed to the smallest input that fails.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Judge;
use crate::check::{Evidence, Failure, Outcome, Source, Statement};
use crate::dataset::{Label, Record};
use crate::program::{Batch, Shrinker};
use crate::puzzle::{Answer, Instance};
use crate::search::{Budget, Limit, Prepared, Session, fastest_for_many};

/// With other cases beside it, every candidate takes a process of its own, so fewer are tried.
const CANDIDATES_IN_COMPANY: usize = 200;

/// An input that fails.
pub struct Counterexample {
    pub cases: Vec<Instance>,
    pub answers: Vec<Answer>,
    /// The place of the first case that fails, and how it does.
    pub failing: usize,
    pub failure: Failure,
    /// What came of giving it these cases again, unless Ctrl-C came first.
    pub process: Option<Batch>,
    /// Whether its cases use up the time together, so that none of them is shown to be at fault.
    pub is_too_slow: bool,
    pub shrinking: Shrinking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrinking {
    Finished {
        passes_alone: bool,
    },
    OutOfTime,
    Interrupted,
    /// The input passed when it was given again.
    NotRepeatable,
}

/// Gives the program one input at a time, and holds it to the reference's answers.
pub(super) struct Retrial<'a> {
    judge: &'a Judge<'a>,
    source: &'a Source,
    reference: Session,
    /// The latest of the smallest inputs that failed, and the latest process that passed.
    latest: Option<Counterexample>,
    latest_pass: Option<Batch>,
}

impl<'a> Retrial<'a> {
    pub(super) fn new(judge: &'a Judge, source: &'a Source, reference: &Prepared) -> Self {
        Self {
            judge,
            source,
            reference: reference.session(Budget::unlimited()),
            latest: None,
            latest_pass: None,
        }
    }

    fn answers(&mut self, cases: &[Instance]) -> Result<Vec<Answer>> {
        cases.iter().map(|&case| Ok(self.reference.solve(case)?)).collect()
    }

    /// Runs one process. An input that Ctrl-C cuts short counts as passed.
    pub(super) fn run(&mut self, cases: &[Instance]) -> Result<Option<Counterexample>> {
        let batch = match Batch::run(&self.judge.program, &self.judge.format, cases) {
            Err(_) if self.judge.program.stop.is_raised() => return Ok(None),
            batch => batch?,
        };
        let answers = self.answers(cases)?;
        let failure = |place: usize| {
            let record = Record { id: Label::default(), instance: cases[place], expected: None };
            let exact = Statement { source: Source::REFERENCE, claim: &answers[place].clone().into() };
            let evidence = Evidence::new(&record, std::iter::once(exact));
            Some((place, evidence.strict_failure(self.source, &batch.outcomes[place])?))
        };
        let Some((failing, failure)) = (0..cases.len()).find_map(failure) else {
            self.latest_pass = Some(batch);
            return Ok(None);
        };
        let is_too_slow = cases.len() > 1 && self.judge.is_batch_timeout(&failure);
        let (cases, process) = (cases.to_vec(), Some(batch));
        Ok(Some(Counterexample {
            cases,
            answers,
            failing,
            failure,
            process,
            is_too_slow,
            shrinking: Shrinking::Interrupted,
        }))
    }

    /// The place of the first case that fails.
    fn first_failure(&mut self, cases: &[Instance]) -> Result<Option<usize>> {
        let Some(example) = self.run(cases)? else { return Ok(None) };
        let failing = example.failing;
        if self.latest.as_ref().is_none_or(|latest| cases.len() <= latest.cases.len()) {
            self.latest = Some(example);
        }
        Ok(Some(failing))
    }
}

impl Judge<'_> {
    pub(super) fn reference(&self) -> Result<Prepared> {
        fastest_for_many(self.goals(), self.setup)
    }

    /// Whether a failure is that of a time limit which all cases of a process share.
    fn is_batch_timeout(&self, failure: &Failure) -> bool {
        failure.outcome == Outcome::Limit(Limit::Time) && !self.format.is_lines()
    }

    pub(super) fn shrink(
        &self,
        batch: Vec<Instance>,
        failing: usize,
        failure: Failure,
    ) -> Result<Counterexample> {
        self.setup.progress.begin("shrinking the failure", 0);
        let (reference, source) = (self.reference()?, failure.source.clone());
        let mut retrial = Retrial::new(self, &source, &reference);
        let in_time = self.try_smaller(&mut retrial, &reference, &batch, failing, &failure)?;
        if retrial.latest.is_none() {
            retrial.latest_pass = None;
            retrial.first_failure(&batch)?;
        }

        let Some(mut example) = retrial.latest.take() else {
            let (answers, process) = (retrial.answers(&batch)?, retrial.latest_pass);
            let shrinking = if process.is_some() { Shrinking::NotRepeatable } else { Shrinking::Interrupted };
            let is_too_slow = batch.len() > 1 && self.is_batch_timeout(&failure);
            return Ok(Counterexample {
                cases: batch,
                answers,
                failing,
                failure,
                process,
                is_too_slow,
                shrinking,
            });
        };
        let needs_trial_alone = in_time && example.cases.len() > 1 && !example.is_too_slow;
        let passes_alone =
            needs_trial_alone && retrial.first_failure(&[example.cases[example.failing]])?.is_none();
        if !self.program.stop.is_raised() {
            example.shrinking =
                if in_time { Shrinking::Finished { passes_alone } } else { Shrinking::OutOfTime };
        }
        Ok(example)
    }

    /// Tries fewer cases, and then shallower ones. Returns whether there was time for it all.
    fn try_smaller(
        &self,
        retrial: &mut Retrial,
        reference: &Prepared,
        batch: &[Instance],
        failing: usize,
        failure: &Failure,
    ) -> Result<bool> {
        let (is_timeout, is_shared) =
            (failure.outcome == Outcome::Limit(Limit::Time), self.is_batch_timeout(failure));
        // Halving a batch down to the case that hangs waits out the time limit at each step.
        let usual_time = Duration::from_secs(10) + if is_timeout { 20 } else { 0 } * self.program.time_limit;
        let mut shrinker = Shrinker {
            first_failure: |cases: &[Instance]| retrial.first_failure(cases),
            batch: self.format.batch,
            deadline: Instant::now() + self.shrink_time.unwrap_or(usual_time),
            stop: self.program.stop.clone(),
        };
        let mut cases = if is_shared {
            shrinker.failing_half(batch.to_vec(), failing)?
        } else {
            shrinker.fewest_cases(batch.to_vec(), failing)?
        };
        let mut reference = reference.session(Budget::unlimited());
        for place in (0..if is_shared && cases.len() > 1 { 0 } else { cases.len() }).rev() {
            // The boards along its own path are a quick way down. Then all that are shallower still are tried.
            let on_the_way = self.on_the_way(cases[place], &reference.solve(cases[place])?)?;
            shrinker.replace(&mut cases, place, on_the_way)?;
            if !shrinker.is_out_of_time() {
                let most = if cases.len() == 1 { usize::MAX } else { CANDIDATES_IN_COMPANY };
                let shallower = self.shallower(cases[place], &reference.solve(cases[place])?)?;
                shrinker.replace(&mut cases, place, shallower.take(most))?;
            }
        }
        Ok(!shrinker.is_out_of_time())
    }
}
