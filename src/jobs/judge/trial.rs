//! Giving one process some cases, and holding it to the reference's answers.

use anyhow::Result;

use super::Judge;
use crate::check::{Attempt, Evidence, Failure, Incident, Outcome, Source, Statement, Verdict};
use crate::dataset::{Label, Record};
use crate::program::Driver;
use crate::puzzle::{Answer, Claim, Instance};
use crate::runner::{Purpose, Runner, Usage, Work};
use crate::search::{Budget, Prepared, Session};

/// What one process made of its cases. It gets none after the first that fails.
#[derive(Default)]
pub struct Trial {
    pub passed: Vec<Passed>,
    pub failed: Option<Failed>,
    /// The most that one case took or, in a judge's format, the process.
    pub usage: Usage,
    /// What it printed for the cases.
    pub output: Vec<u8>,
    /// Incidents that fail nothing.
    pub remarks: Vec<Incident>,
}

pub struct Passed {
    pub instance: Instance,
    pub outcome: Outcome,
    pub optimal: Option<u64>,
}

pub struct Failed {
    /// The input that brings the failure about, and the place in it of the case that failed.
    pub input: Vec<Instance>,
    pub failing: usize,
    /// That case's place among those that the trial was for.
    pub place: usize,
    pub failure: Failure,
    /// How to give `input` again. Only a time limit on one case needs the start-up kept apart.
    pub purpose: Purpose,
}

/// Holds one trial after another, on one thread.
pub struct Examiner<'a> {
    pub judge: &'a Judge<'a>,
    source: Source,
    reference: Session,
}

/// A trial in progress.
struct Sitting {
    runner: Box<dyn Runner>,
    work: Work,
    /// The cases so far, with the easy ones that it was set up on.
    given: Vec<Instance>,
    trial: Trial,
}

impl<'a> Examiner<'a> {
    pub fn new(judge: &'a Judge, reference: &Prepared) -> Self {
        let source = Source { promise: judge.promise, ..Source::speaking("the program", &judge.format) };
        Self { judge, source, reference: reference.session(Budget::unlimited()) }
    }

    pub fn answer(&mut self, case: Instance) -> Result<Answer> {
        Ok(self.reference.solve(case)?)
    }

    /// Nothing if Ctrl-C cuts it short.
    pub fn trial(&mut self, cases: &[Instance], purpose: Purpose) -> Result<Option<Trial>> {
        self.trial_while(cases, purpose, |_| true)
    }

    /// `goes_on` is asked before the process gets more cases, and is told how many.
    pub fn trial_while(
        &mut self,
        cases: &[Instance],
        purpose: Purpose,
        goes_on: impl FnMut(usize) -> bool,
    ) -> Result<Option<Trial>> {
        // A driver of its own, so that nothing that an earlier trial has shown can change this one.
        let runner = Driver::new(self.judge.program.clone(), self.judge.format.into()).runner();
        let mut sitting =
            Sitting { runner, work: Work::default(), given: Vec::new(), trial: Trial::default() };
        let failed = match self.first_failure(&mut sitting, cases, purpose, goes_on) {
            Err(_) if self.judge.program.stop.is_raised() => return Ok(None),
            failed => failed?,
        };
        let Sitting { work, trial, .. } = sitting;
        Ok(Some(Trial { failed, usage: work.most, output: work.output, ..trial }))
    }

    fn first_failure(
        &mut self,
        sitting: &mut Sitting,
        cases: &[Instance],
        purpose: Purpose,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> Result<Option<Failed>> {
        let is_lines = self.judge.format.is_lines();
        for batch in cases.chunks(if is_lines { 1 } else { cases.len() }) {
            if !goes_on(batch.len()) {
                break;
            }
            let place = sitting.trial.passed.len();
            if is_lines && purpose == Purpose::Timed && sitting.runner.needs_set_up(batch[0].goal()) {
                let easy = self.judge.easy_case(batch[0].goal());
                sitting.given.push(easy);
                sitting.runner.attempt(&[easy], Purpose::SetUp, &mut sitting.work)?;
                if let Some(failed) = self.failed_by_incident(sitting, place)? {
                    return Ok(Some(failed));
                }
            }

            let (first, end) = (sitting.given.len(), place + batch.len());
            sitting.given.extend(batch);
            sitting.runner.attempt(batch, purpose, &mut sitting.work)?;
            for (offset, attempt) in std::mem::take(&mut sitting.work.attempts).into_iter().enumerate() {
                let (instance, place) = (batch[offset], place + offset);
                let right = Claim::from(self.answer(instance)?);
                if let Some(failure) = self.failure(instance, &attempt, &right) {
                    return Ok(Some(if purpose == Purpose::Timed && failure.is_timeout() {
                        let input = cases[..end].to_vec();
                        Failed { input, failing: place, place, failure, purpose }
                    } else {
                        sitting.failed(first + offset, place, failure)
                    }));
                }
                sitting.trial.passed.push(Passed {
                    instance,
                    outcome: attempt.outcome,
                    optimal: right.length(),
                });
            }
            if let Some(failed) = self.failed_by_incident(sitting, end - 1)? {
                return Ok(Some(failed));
            }
        }
        sitting.runner.end(&mut sitting.work)?;
        self.failed_by_incident(sitting, sitting.trial.passed.len().saturating_sub(1))
    }

    fn failure(&self, instance: Instance, attempt: &Attempt, right: &Claim) -> Option<Failure> {
        let record = Record { id: Label::default(), instance, expected: None };
        let reference = Statement { source: Source::REFERENCE, claim: right };
        Evidence::new(&record, std::iter::once(reference)).strict_failure(&self.source, attempt)
    }

    /// An incident is put down to the latest case. A limit is no excuse here, in set-up either.
    fn failed_by_incident(&mut self, sitting: &mut Sitting, place: usize) -> Result<Option<Failed>> {
        for incident in std::mem::take(&mut sitting.work.incidents) {
            let is_stopped = incident.note.kind.is_limit();
            let Some(verdict) = incident.note.kind.verdict().or(is_stopped.then_some(Verdict::NoAnswer))
            else {
                sitting.trial.remarks.push(incident);
                continue;
            };
            let outcome = Outcome::fault(verdict, incident.note.detail.as_str());
            let attempt = Attempt { printed: incident.printed.map(Box::new), ..Attempt::unasked(outcome) };
            let right = self.answer(incident.instance)?.into();
            let failure = self.failure(incident.instance, &attempt, &right).expect("a fault fails");
            return Ok(Some(sitting.failed(sitting.given.len() - 1, place, failure)));
        }
        Ok(None)
    }
}

impl Sitting {
    /// The easy cases become cases like any other, since the failure may come of the state that they leave.
    fn failed(&self, failing: usize, place: usize, failure: Failure) -> Failed {
        Failed { input: self.given.clone(), failing, place, failure, purpose: Purpose::Checked }
    }
}
