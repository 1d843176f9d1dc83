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

pub struct Conversation {
    pub process: Supervisor,
    reader: LineReader,
    pub asked: HashSet<Instance>,
    pub latest: Option<Instance>,
    pub first_line: Option<String>,
    /// The goals for which it has answered, and so has started up and built its tables.
    goals: Vec<Goals>,
}

/// What a question was met with.
pub enum Heard {
    Line(String),
    Nothing(End),
}

impl Conversation {
    /// The lines of `greeting` are passed over if it begins with them.
    pub fn start(program: &Program, greeting: Vec<String>) -> Result<Self> {
        Ok(Self {
            process: Supervisor::start(program)?,
            reader: LineReader::new(greeting),
            asked: HashSet::new(),
            latest: None,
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
        self.latest = Some(instance);
        let (question, mut line) = (LINES.cases([instance]), None);
        self.process.allow(allowance);
        let end = self.process.ask(&question, |stdout| {
            line = self.reader.next(stdout);
            line.is_some()
        })?;
        if let Some(end) = end {
            return Ok(Heard::Nothing(end));
        }
        let line = line.expect("it has answered");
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

    /// Lets go of the stdout that has been read. Its stderr stays, since it may explain a later failure.
    pub fn discard_read(&mut self) {
        self.process.streams.stdout.drain(..std::mem::take(&mut self.reader.read));
    }

    /// What it has printed since this was last called, which is also added to the output in `work`.
    pub fn take_printed(&mut self, work: &mut Work) -> Printed {
        let streams = &mut self.process.streams;
        let printed = Printed::new(&streams.stdout, &streams.stderr);
        streams.stderr.clear();
        // The beginning of a line stays, unless nothing more is to be read.
        let read = std::mem::take(&mut self.reader.read).min(streams.stdout.len());
        work.output.extend(streams.stdout.drain(..read));
        printed
    }
}
