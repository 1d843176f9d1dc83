//! From an input that failed to the smallest input that fails.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Judge;
use super::trial::{Examiner, Failed};
use crate::check::Failure;
use crate::program::Shrinker;
use crate::puzzle::{Answer, Instance};
use crate::runner::Purpose;

/// With other cases beside it, every candidate takes a process of its own, so fewer are tried.
const CANDIDATES_IN_COMPANY: usize = 200;

/// An input that fails.
pub struct Counterexample {
    pub cases: Vec<Instance>,
    pub answers: Vec<Answer>,
    /// The place of the first case that fails, and how it does.
    pub failing: usize,
    pub failure: Failure,
    /// What it printed when it was given these cases again, unless Ctrl-C came first.
    pub output: Option<Vec<u8>>,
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

/// Gives the program one input after another, and keeps the smallest that fails.
struct Retrials<'a, 'j> {
    examiner: &'a mut Examiner<'j>,
    purpose: Purpose,
    /// The latest of the smallest inputs that failed, with its output.
    smallest: Option<(Failed, Vec<u8>)>,
    /// The output of the latest input, if it passed.
    passing_output: Option<Vec<u8>>,
}

impl Retrials<'_, '_> {
    /// The place of the first case that fails. An input that Ctrl-C cuts short counts as passed.
    fn first_failure(&mut self, cases: &[Instance]) -> Result<Option<usize>> {
        self.passing_output = None;
        let Some(trial) = self.examiner.trial(cases, self.purpose)? else { return Ok(None) };
        let Some(failed) = trial.failed else {
            self.passing_output = Some(trial.output);
            return Ok(None);
        };
        let place = failed.place;
        if self.smallest.as_ref().is_none_or(|(smallest, _)| failed.input.len() <= smallest.input.len()) {
            self.smallest = Some((failed, trial.output));
        }
        Ok(Some(place))
    }
}

pub(super) fn shrink(examiner: &mut Examiner, first: Failed) -> Result<Counterexample> {
    let judge = examiner.judge;
    judge.setup.progress.begin("shrinking the failure", 0);
    let mut retrials = Retrials { examiner, purpose: first.purpose, smallest: None, passing_output: None };
    let in_time = try_smaller(&mut retrials, &first)?;
    if retrials.smallest.is_none() {
        retrials.first_failure(&first.input)?;
    }
    let is_repeated = retrials.smallest.is_some();
    let (failed, output) = match retrials.smallest.take() {
        Some((failed, output)) => (failed, Some(output)),
        None => (first, retrials.passing_output.take()),
    };

    let Failed { input: cases, failing, failure, .. } = failed;
    let is_too_slow = cases.len() > 1 && is_shared_timeout(judge, &failure);
    let needs_trial_alone = is_repeated && in_time && cases.len() > 1 && !is_too_slow;
    let passes_alone = needs_trial_alone && retrials.first_failure(&cases[failing..=failing])?.is_none();
    let shrinking = if judge.program.stop.is_raised() {
        Shrinking::Interrupted
    } else if !is_repeated {
        Shrinking::NotRepeatable
    } else if in_time {
        Shrinking::Finished { passes_alone }
    } else {
        Shrinking::OutOfTime
    };
    let answers = cases.iter().map(|&case| retrials.examiner.answer(case)).collect::<Result<_>>()?;
    Ok(Counterexample { cases, answers, failing, failure, output, is_too_slow, shrinking })
}

/// In a judge's format, all the cases of a process share one time limit.
fn is_shared_timeout(judge: &Judge, failure: &Failure) -> bool {
    failure.is_timeout() && !judge.format.is_lines()
}

/// Tries fewer cases, and then shallower ones. Returns whether there was time for it all.
fn try_smaller(retrials: &mut Retrials, first: &Failed) -> Result<bool> {
    let judge = retrials.examiner.judge;
    let is_shared_timeout = is_shared_timeout(judge, &first.failure);
    // Halving a batch down to the case that hangs waits out the time limit at each step.
    let waits = if first.failure.is_timeout() { 20 } else { 0 };
    let usual_time = Duration::from_secs(10) + waits * judge.program.time_limit;
    let mut solver = Examiner::new(judge, &judge.reference()?);
    let mut shrinker = Shrinker {
        first_failure: |cases: &[Instance]| retrials.first_failure(cases),
        batch: judge.format.batch,
        deadline: Instant::now() + judge.shrink_time.unwrap_or(usual_time),
        stop: judge.program.stop.clone(),
    };
    let mut cases = if is_shared_timeout {
        shrinker.failing_half(first.input.clone(), first.failing)?
    } else {
        shrinker.fewest_cases(first.input.clone(), first.failing)?
    };
    if is_shared_timeout && cases.len() > 1 {
        return Ok(!shrinker.is_out_of_time());
    }
    for place in (0..cases.len()).rev() {
        // The boards along its own path are a quick way down. Then all that are shallower still are tried.
        let on_the_way = judge.on_the_way(cases[place], &solver.answer(cases[place])?)?;
        shrinker.replace(&mut cases, place, on_the_way)?;
        if !shrinker.is_out_of_time() {
            let most = if cases.len() == 1 { usize::MAX } else { CANDIDATES_IN_COMPANY };
            let shallower = judge.shallower(cases[place], &solver.answer(cases[place])?)?;
            shrinker.replace(&mut cases, place, shallower.take(most))?;
        }
    }
    Ok(!shrinker.is_out_of_time())
}
