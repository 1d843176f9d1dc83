//! A judge's format: one process gets a batch of cases, and its output is read once it has ended.

use anyhow::Result;

use super::Driver;
use super::reply::{self, Replies};
use crate::check::{Attempt, Incident, IncidentKind, Outcome, Printed, Verdict, flaw};
use crate::dataset::{FORMATS, Format};
use crate::program::supervisor::{End, Supervisor};
use crate::puzzle::{Board, Instance};
use crate::runner::{Purpose, Runner, Work};
use crate::search::{Counters, Limit};
use crate::units::{counted, time};

pub struct Batches {
    driver: Driver,
    format: Format,
    has_run: bool,
}

impl Batches {
    pub fn new(driver: Driver, format: Format) -> Self {
        Self { driver, format, has_run: false }
    }

    /// A crash or a limit falls on the cases without an answer, or else on the last.
    fn attempts(&self, batch: &[Instance], process: &Supervisor, end: &End) -> Vec<Attempt> {
        let text = String::from_utf8_lossy(&process.streams.stdout);
        let Replies { replies, extra } = match end {
            End::Success => reply::read(&self.format, batch, &text, true),
            End::Flood => Replies::default(),
            // It may have been cut off in mid-answer.
            _ => reply::read(&self.format, batch, &text[..text.rfind('\n').unwrap_or(0)], false),
        };
        let answered = replies.len();
        let unanswered = match end {
            End::Success => missing(&self.format, answered, batch.len()),
            _ => end.outcome(),
        };
        // A stray word moves every answer after it to another case, where it would look like a wrong path.
        let is_shifted = extra.is_some() && batch.len() > 1;
        let after_last = if *end == End::Success { extra } else { Some(end.outcome()) };
        let hint = (*end == End::Limit(Limit::Time)).then(|| {
            format!(
                "It had printed answers to {answered} of {} when it was stopped, after {} of CPU time.",
                counted(batch.len() as u64, "case"),
                time(process.usage.cpu.as_nanos() as f64)
            )
        });

        // Only a whole process can be timed, so its cases share its time equally.
        let time_ns = Some((process.usage.wall.as_nanos() as u64).div_ceil(batch.len() as u64));
        let attempt = |outcome: Outcome, reply: &str| {
            // What is no answer may have its cause anywhere in the output.
            let stdout = if outcome.claim().is_some() { reply } else { &text };
            let printed = Printed::new(stdout.as_bytes(), &process.streams.stderr).with_hint(hint.clone());
            Attempt { outcome, counters: Counters::ZERO, time_ns, printed: Some(Box::new(printed)) }
        };
        let mut attempts = Vec::new();
        for (reply, &instance) in replies.into_iter().zip(batch) {
            let fits = reply.outcome.claim().is_some_and(|claim| flaw(instance, claim).is_none());
            let shifted = || {
                Outcome::fault(
                    Verdict::ExtraOutput,
                    "printed more than its answers, so they cannot be told apart",
                )
            };
            attempts.push(attempt(if is_shifted && !fits { shifted() } else { reply.outcome }, reply.text));
        }
        if let Some(last) = attempts.get_mut(batch.len() - 1).filter(|last| last.outcome.claim().is_some())
            && let Some(fault) = after_last
        {
            *last = attempt(fault, "");
        }
        if answered < batch.len() {
            attempts.resize(batch.len(), attempt(unanswered, ""));
        }
        attempts
    }
}

impl Runner for Batches {
    /// Only the file cache outlasts a process.
    fn needs_set_up(&self, _goal: Board) -> bool {
        !self.has_run
    }

    fn attempt(&mut self, batch: &[Instance], purpose: Purpose, work: &mut Work) -> Result<()> {
        let mut process = Supervisor::start(&self.driver.program)?;
        self.has_run = true;
        let end = process.finish(&self.format.input(batch))?;
        let printed = |process: &Supervisor| Printed::new(&process.streams.stdout, &process.streams.stderr);
        if !purpose.is_practice() {
            work.attempts.extend(self.attempts(batch, &process, &end));
            work.add_usage(process.usage);
            work.output.extend(&process.streams.stdout);
        } else if end != End::Success {
            work.incidents.push(Incident::in_practice(batch[0], &end.outcome()).showing(printed(&process)));
        }
        let history = &self.driver.history;
        if end == End::Success && process.leaves_children(history.time_for_children())? {
            history.note_lingering();
            let incident =
                Incident::new(IncidentKind::LeftChild, batch[batch.len() - 1], Incident::LEFT_CHILD);
            work.incidents.push(incident.showing(printed(&process)));
        }
        Ok(())
    }
}

fn missing(format: &Format, answered: usize, cases: usize) -> Outcome {
    let is_twin = |other: &&Format| {
        other.batch == 1 && (other.reply, other.size) == (format.reply, format.size) && !format.has_count
    };
    let twin = FORMATS
        .iter()
        .find(is_twin)
        .map(|twin| format!(", or be judged as {twin}, which gives one"))
        .unwrap_or_default();
    let detail = match answered {
        0 => "it ended without an answer".to_owned(),
        _ => format!(
            "it ended after {answered} of {cases} answers. {format} gives a process many cases, so a program must read them all{twin}"
        ),
    };
    Outcome::fault(Verdict::NoAnswer, format!("missing output: {detail}"))
}
