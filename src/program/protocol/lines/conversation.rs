//! One process in the `lines` format, and what it has been asked.

use std::collections::HashSet;

use anyhow::Result;

use super::line::LineReader;
use crate::check::Printed;
use crate::dataset::LINES;
use crate::program::Program;
use crate::program::supervisor::{Allowance, End, Supervisor};
use crate::puzzle::{Board, Instance};
use crate::runner::Work;
use crate::search::Goals;

const EARLIER_KEPT: usize = 500;

pub struct Conversation {
    pub process: Supervisor,
    reader: LineReader,
    pub asked: HashSet<Instance>,
    /// The latest instance that it has printed a line for.
    pub answered: Option<Instance>,
    /// The end of the stdout that has been taken, in which a stray line may have gone unnoticed.
    earlier: Vec<u8>,
    pub first_line: Option<String>,
    /// The goals for which it has answered, and so has started up and built its tables.
    goals: Vec<Goals>,
}

/// What a question was met with.
pub enum Heard {
    Line(String),
    Nothing(End),
    /// It came to its end after answering this earlier instance, and never read the question.
    NotRead(End, Instance),
}

impl Conversation {
    /// The lines of `greeting` are passed over if it begins with them.
    pub fn start(program: &Program, greeting: Vec<String>) -> Result<Self> {
        Ok(Self {
            process: Supervisor::start(program)?,
            reader: LineReader::new(greeting),
            asked: HashSet::new(),
            answered: None,
            earlier: Vec::new(),
            first_line: None,
            goals: Vec::new(),
        })
    }

    pub fn is_set_up(&self, goal: Board) -> bool {
        self.goals.iter().any(|goals| goals.contains(goal))
    }

    /// Writes an instance's line, and waits for a line back. The process's usage is then that of this question.
    pub fn ask(&mut self, instance: Instance, allowance: Allowance) -> Result<Heard> {
        self.asked.insert(instance);
        let (question, mut line) = (LINES.cases([instance]), None);
        self.process.allow(allowance);
        let end = self.process.ask(&question, |stdout| {
            line = self.reader.next(stdout);
            line.is_some()
        })?;
        if let Some(end) = end {
            return Ok(match self.answered.filter(|_| self.process.has_unread_input()) {
                Some(earlier) => Heard::NotRead(end, earlier),
                None => Heard::Nothing(end),
            });
        }
        let line = line.expect("it has answered");
        self.answered = Some(instance);
        self.first_line.get_or_insert_with(|| line.clone());
        Goals::note(&mut self.goals, instance.goal());
        Ok(Heard::Line(line))
    }

    /// A line that has come already, and has not been taken.
    pub fn waiting_line(&mut self) -> Option<String> {
        self.reader.next(&self.process.streams.stdout)
    }

    /// Once it is over: all such lines, with a last one that has no line end.
    pub fn last_lines(&mut self) -> impl Iterator<Item = String> {
        let mut stdout = self.process.streams.stdout.clone();
        if stdout.last().is_some_and(|&last| last != b'\n') {
            stdout.push(b'\n');
        }
        std::iter::from_fn(move || self.reader.next(&stdout))
    }

    /// Takes out the stdout that has been read. The beginning of a line stays.
    pub fn take_read(&mut self) -> Vec<u8> {
        let stdout = &mut self.process.streams.stdout;
        let read: Vec<_> = stdout.drain(..std::mem::take(&mut self.reader.read).min(stdout.len())).collect();
        self.earlier.drain(..self.earlier.len().saturating_sub(EARLIER_KEPT));
        self.earlier.extend(&read);
        read
    }

    /// What it has printed for the latest question, which is also added to the output in `work`. The stderr of its
    /// set-up is in it, since that may explain a failure.
    pub fn take_printed(&mut self, work: &mut Work) -> Printed {
        let streams = &mut self.process.streams;
        let printed = Printed::new(&streams.stdout, &std::mem::take(&mut streams.stderr));
        work.output.extend(self.take_read());
        printed
    }

    /// The same with the lines before it, for a process that is out of step.
    pub fn take_printed_with_earlier(&mut self, work: &mut Work) -> Printed {
        let streams = &self.process.streams;
        let printed = Printed::new(&[&self.earlier[..], &streams.stdout].concat(), &streams.stderr);
        work.output.extend(self.take_read());
        printed
    }
}
