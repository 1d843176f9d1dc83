//! What is said to a program's processes, and what is read back.

mod history;
mod judge;
mod lines;
mod reply;

use std::sync::Arc;

use history::History;

use super::{Program, command_line};
use crate::dataset::{Format, LINES, Reply};
use crate::puzzle::Notation;
use crate::runner::Runner;

#[derive(Clone, Copy)]
pub enum Protocol {
    /// The program keeps running, and answers each line before it gets the next.
    Lines(Notation),
    /// It is started for each batch of cases, and gets them all at once.
    Judge(Format),
}

impl From<Format> for Protocol {
    fn from(format: Format) -> Self {
        if let Reply::Line(notation) = format.reply { Self::Lines(notation) } else { Self::Judge(format) }
    }
}

/// A program, how it is spoken to, and what all threads have learnt of it.
#[derive(Clone)]
pub struct Driver {
    program: Program,
    pub protocol: Protocol,
    history: Arc<History>,
}

impl Driver {
    pub fn new(program: Program, protocol: Protocol) -> Self {
        Self { program, protocol, history: Arc::default() }
    }

    /// For one thread.
    pub fn runner(&self) -> Box<dyn Runner> {
        match self.protocol {
            Protocol::Lines(notation) => Box::new(lines::Lines::new(self.clone(), notation)),
            Protocol::Judge(format) => Box::new(judge::Batches::new(self.clone(), format)),
        }
    }

    /// Its format and its command, as a run records them.
    pub fn description(&self) -> String {
        let command = command_line(&self.program.command);
        match self.protocol {
            Protocol::Lines(Notation::Blank) => format!("{LINES}: {command}"),
            Protocol::Lines(notation) => format!("{LINES} in the notation {notation}: {command}"),
            Protocol::Judge(format) => format!("{format}: {command}"),
        }
    }
}
