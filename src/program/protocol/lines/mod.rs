//! The `lines` format: a program keeps running, and answers each line before it gets the next.
//!
//! A line does not say which question it is for, so one stray line would make every later answer look wrong.
//! No line is therefore blamed as a wrong answer until the end of the input has shown that no right one follows.

mod conversation;
mod line;

use anyhow::Result;
use conversation::{Conversation, Heard};
use line::{ParsedLine, stray};

use super::Driver;
use super::history::{MOMENT, MOST_LIMITS};
use crate::check::{Attempt, Incident, IncidentKind, Outcome, Printed, Verdict};
use crate::program::supervisor::{Allowance, End};
use crate::puzzle::{Board, Instance, Notation};
use crate::runner::{Purpose, Runner, Usage, Work};
use crate::search::{Counters, Limit};

/// A process is replaced after this many instances, which keeps memory flat.
const MOST_ASKED: usize = 1 << 18;

/// One thread's process, which is replaced whenever something goes wrong.
pub struct Lines {
    driver: Driver,
    notation: Notation,
    running: Option<Conversation>,
    has_ignored_a_counter: bool,
}

/// What a line turned out to be, that does not fit its question.
enum Misfit {
    WrongAnswer,
    /// With what is wrong, in words.
    Stray(String),
    /// The process was out of step already, and this instance has not had its chance.
    OutOfStep(Option<Incident>),
}

impl Runner for Lines {
    fn needs_set_up(&self, goal: Board) -> bool {
        let is_set_up = self.running.as_ref().is_some_and(|running| running.is_set_up(goal));
        !is_set_up && self.driver.history.is_worth_setting_up(goal)
    }

    fn remembers(&self, instance: Instance) -> bool {
        let asked = self.running.as_ref().map(|running| &running.asked);
        asked.is_some_and(|asked| asked.contains(&instance) || asked.len() >= MOST_ASKED)
    }

    fn attempt(&mut self, batch: &[Instance], purpose: Purpose, work: &mut Work) -> Result<()> {
        for &instance in batch {
            if purpose.is_practice() {
                self.practise(instance, purpose, work)?;
            } else {
                let attempt = self.answer(instance, purpose, work)?;
                work.attempts.push(attempt);
            }
        }
        Ok(())
    }

    fn end(&mut self, work: &mut Work) -> Result<()> {
        let Some(mut conversation) = self.running.take() else { return Ok(()) };
        let (history, process) = (&self.driver.history, &mut conversation.process);
        work.add_peak(process.peak_bytes());
        process.allow(history.time_to_exit());
        let (kind, detail) = match process.finish(&[])? {
            End::Limit(Limit::Memory) => {
                (IncidentKind::NeverExits, "passed the memory limit before it had exited".to_owned())
            }
            End::Limit(_) | End::Flood | End::Stalled => {
                (IncidentKind::NeverExits, "did not exit at the end of its input".to_owned())
            }
            _ if process.leaves_children(history.time_for_children())? => {
                (IncidentKind::LeftChild, Incident::LEFT_CHILD.to_owned())
            }
            End::Crash(cause) => {
                (IncidentKind::BadExit, format!("ended badly after its last answer ({cause})"))
            }
            End::Success => return Ok(()),
        };
        if kind.fails() {
            history.note_lingering();
        }
        let latest = conversation.answered.expect("only a process that has answered is kept");
        let printed = conversation.take_printed(work);
        work.incidents.push(Incident::new(kind, latest, &detail).showing(printed));
        Ok(())
    }
}

impl Lines {
    pub fn new(driver: Driver, notation: Notation) -> Self {
        Self { driver, notation, running: None, has_ignored_a_counter: false }
    }

    /// The process that is running, or else a new one. It is lost unless it is put back.
    fn take_conversation(&mut self) -> Result<Conversation> {
        match self.running.take() {
            Some(conversation) => Ok(conversation),
            None => Conversation::start(&self.driver.program, self.driver.history.greeting()),
        }
    }

    /// Any line will do here. If it was a stray one, the next answer that counts shows that.
    fn practise(&mut self, instance: Instance, purpose: Purpose, work: &mut Work) -> Result<()> {
        let mut conversation = self.take_conversation()?;
        let heard = conversation.ask(instance, self.allowance(purpose, false))?;
        if purpose == Purpose::SetUp && !matches!(heard, Heard::Nothing(End::Limit(_)) | Heard::NotRead(..)) {
            self.driver.history.note_start_up(conversation.process.usage);
        }
        let failure = match heard {
            Heard::Line(_) => {
                conversation.take_read();
                work.add_peak(conversation.process.usage.peak_bytes);
                self.running = Some(conversation);
                None
            }
            Heard::Nothing(end) => {
                let (outcome, printed) = self.no_answer(conversation, &end, instance, work)?;
                work.incidents.push(Incident::in_practice(instance, &outcome).showing(printed));
                Some(outcome)
            }
            Heard::NotRead(end, earlier) => return self.note_end_after(conversation, &end, earlier, work),
        };
        self.driver.history.note(instance.size(), failure.as_ref());
        if purpose == Purpose::SetUp {
            self.driver.history.note_set_up(instance.goal(), failure.as_ref());
        }
        Ok(())
    }

    fn allowance(&self, purpose: Purpose, is_set_up: bool) -> Allowance {
        let (usual, generous) =
            (Allowance::usual(&self.driver.program), Allowance::for_set_up(&self.driver.program));
        match purpose {
            Purpose::SetUp => generous,
            Purpose::Checked if !is_set_up => generous,
            Purpose::Timed if !is_set_up => usual.plus(self.driver.history.start_up()),
            _ => usual,
        }
    }

    fn answer(&mut self, instance: Instance, purpose: Purpose, work: &mut Work) -> Result<Attempt> {
        let size = instance.size();
        if let Some(limit) = self.driver.history.hopeless(size) {
            let detail = format!(
                "reached a limit {MOST_LIMITS} times on {size} without any answer, and was not asked the rest of that size"
            );
            work.incidents.push(Incident::new(IncidentKind::NotAsked, instance, &detail));
            return Ok(Attempt::unasked(Outcome::Limit(limit)));
        }
        let conversation = self.take_conversation()?;
        let attempt = self.ask(conversation, instance, purpose, work)?;
        self.driver.history.note(size, Some(&attempt.outcome));
        Ok(attempt)
    }

    fn ask(
        &mut self,
        mut conversation: Conversation,
        instance: Instance,
        purpose: Purpose,
        work: &mut Work,
    ) -> Result<Attempt> {
        let (is_new, is_set_up) = (conversation.answered.is_none(), conversation.is_set_up(instance.goal()));
        let heard = conversation.ask(instance, self.allowance(purpose, is_set_up))?;
        let usage = conversation.process.usage;
        let attempt = |outcome, counters, printed| attempt(outcome, counters, printed, usage, is_set_up);
        let line = match heard {
            Heard::Line(line) => line,
            Heard::NotRead(end, earlier) => {
                self.note_end_after(conversation, &end, earlier, work)?;
                return self.answer(instance, purpose, work);
            }
            Heard::Nothing(end) => {
                work.add_usage(usage);
                let (outcome, printed) = self.no_answer(conversation, &end, instance, work)?;
                return Ok(attempt(outcome, Counters::ZERO, printed));
            }
        };

        work.add_usage(usage);
        let reply = ParsedLine::parse(&line, instance, self.notation);
        let misfit = if !reply.fits(instance) {
            self.examine(&mut conversation, instance, &line, is_new)?
        } else if let Some(extra) = conversation.waiting_line() {
            Misfit::Stray(stray(&extra, "after its answer"))
        } else {
            self.mention_counter(reply.ignored, instance, work);
            let printed = conversation.take_printed(work);
            self.running = Some(conversation);
            return Ok(attempt(reply.outcome, reply.counters, printed));
        };
        let printed = match misfit {
            Misfit::WrongAnswer => conversation.take_printed(work),
            _ => conversation.take_printed_with_earlier(work),
        };
        match misfit {
            Misfit::WrongAnswer => Ok(attempt(reply.outcome, reply.counters, printed)),
            Misfit::Stray(detail) => {
                Ok(attempt(Outcome::fault(Verdict::ExtraOutput, detail), Counters::ZERO, printed))
            }
            Misfit::OutOfStep(incident) => {
                let again = self.answer(instance, purpose, work)?;
                // If it fails in a new process too, the stray line was its own.
                if !matches!(again.outcome, Outcome::Fault(_)) {
                    work.incidents.extend(incident.map(|incident| incident.showing(printed)));
                }
                Ok(again)
            }
        }
    }

    /// Ends the process's input, to find out what a line was that does not fit its question.
    fn examine(
        &self,
        conversation: &mut Conversation,
        instance: Instance,
        line: &str,
        is_new: bool,
    ) -> Result<Misfit> {
        let history = &self.driver.history;
        // Otherwise it has what is left of its time for this instance, since it may still be at work on it.
        if history.lingers() {
            conversation.process.allow(MOMENT);
        }
        if conversation.process.finish(&[])? == End::Limit(Limit::Time) {
            history.note_lingering();
        }
        let is_followed = conversation
            .last_lines()
            .any(|later| ParsedLine::parse(&later, instance, self.notation).fits(instance));

        let is_news = history.learn_greeting(|| self.listen_for_greeting())?;
        let greeting = history
            .greeting()
            .into_iter()
            .next()
            .filter(|first| conversation.first_line.as_ref() == Some(first));
        Ok(match greeting {
            Some(greeting) if is_news => Misfit::Stray(stray(&greeting, "before it was asked anything")),
            Some(_) if !is_new => Misfit::OutOfStep(None),
            _ if !is_followed => Misfit::WrongAnswer,
            _ if is_new => Misfit::Stray(stray(line, "before its answer")),
            _ => {
                let detail =
                    "printed more lines than answers, and was out of step: other text goes to stderr";
                Misfit::OutOfStep(Some(Incident::new(IncidentKind::StrayLine, instance, detail)))
            }
        })
    }

    /// What a process prints that gets no input at all.
    fn listen_for_greeting(&self) -> Result<Vec<String>> {
        const MOST_LINES: usize = 1000;
        let mut conversation = Conversation::start(&self.driver.program, Vec::new())?;
        conversation.process.allow(self.driver.history.time_to_exit());
        conversation.process.finish(&[])?;
        Ok(conversation.last_lines().take(MOST_LINES).collect())
    }

    /// For a process that came to its end between two questions.
    fn note_end_after(
        &self,
        conversation: Conversation,
        end: &End,
        earlier: Instance,
        work: &mut Work,
    ) -> Result<()> {
        let (outcome, printed) = self.no_answer(conversation, end, earlier, work)?;
        let kind = if matches!(end, End::Limit(_)) {
            IncidentKind::StoppedAfterAnswer
        } else {
            IncidentKind::EndedEarly
        };
        let detail = format!("read no more input after its answer to {earlier}: {outcome}");
        work.incidents.push(Incident::new(kind, earlier, &detail).showing(printed));
        Ok(())
    }

    /// The outcome of a question that got no line, and what was printed instead. The process is over.
    fn no_answer(
        &self,
        mut conversation: Conversation,
        end: &End,
        instance: Instance,
        work: &mut Work,
    ) -> Result<(Outcome, Printed)> {
        let has_waited = match end {
            End::Stalled => true,
            End::Limit(Limit::Time) => conversation.process.usage.cpu < self.driver.program.time_limit / 2,
            _ => false,
        };
        work.add_peak(conversation.process.usage.peak_bytes);
        // The end of its input brings out what it has kept in a buffer.
        if has_waited {
            conversation.process.allow(MOMENT);
            conversation.process.finish(&[])?;
        }
        let has_late_answer = conversation
            .last_lines()
            .any(|line| ParsedLine::parse(&line, instance, self.notation).is_readable());
        let hint = match end {
            _ if has_waited && has_late_answer => Some(
                "It answered once its input had ended. Read one line at a time, and end and flush each answer, as \
                 print(path, flush=True) and std::endl do.",
            ),
            End::Stalled => Some("It must print one line for each line that it reads."),
            End::Success if has_late_answer => {
                Some("It ended in mid-line: end each answer with a line break.")
            }
            End::Success if conversation.first_line.is_some() => {
                Some("It ended after its answers so far: it must read line after line, until its input ends.")
            }
            _ => None,
        };
        Ok((end.outcome(), conversation.take_printed(work).with_hint(hint.map(str::to_owned))))
    }

    fn mention_counter(&mut self, ignored: Option<String>, instance: Instance, work: &mut Work) {
        if let Some(word) = ignored.filter(|_| !self.has_ignored_a_counter) {
            self.has_ignored_a_counter = true;
            let detail = format!(
                "printed {word}, which is ignored: the counters are expanded, generated and stored, in whole numbers"
            );
            work.incidents.push(Incident::new(IncidentKind::IgnoredCounter, instance, &detail));
        }
    }
}

/// An answer from a process that was not set up has its start-up in its time, so it gets none.
fn attempt(outcome: Outcome, counters: Counters, printed: Printed, usage: Usage, is_set_up: bool) -> Attempt {
    let has_time = is_set_up || outcome.is_cut_off();
    let time_ns = has_time.then_some(usage.wall.as_nanos() as u64);
    Attempt { outcome, counters, time_ns, printed: Some(Box::new(printed)) }
}
