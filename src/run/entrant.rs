//! Those who are asked to solve: algorithms, and outside programs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::runner::{Batches, Dialogues, InProcess, Runner};
use crate::check::{Source, Witness};
use crate::dataset::Format;
use crate::program::Program;
use crate::puzzle::Promise;
use crate::search::{Algorithm, Budget, Goals, Setup};

pub struct Entrant {
    /// Its name and its promise.
    pub source: Source,
    pub runner: Box<dyn Runner>,
    /// The time that its tables took to build.
    pub preparation: Duration,
}

impl Entrant {
    pub fn algorithm(
        algorithm: &Algorithm,
        goals: &[Goals],
        setup: &Setup,
        budget: &Arc<Budget>,
    ) -> Result<Self> {
        let (runner, preparation) = InProcess::new(algorithm, goals, setup, budget)?;
        let is_table = algorithm.is_witness() && algorithm.is_table();
        let witness = if is_table { Witness::Table } else { Witness::Algorithm };
        let source = Source { witness, ..Source::solver(algorithm.name(), algorithm.promise()) };
        Ok(Self { source, runner: Box::new(runner), preparation })
    }

    /// A program that is started anew for each batch of instances.
    pub fn batches(
        name: &str,
        promise: Promise,
        program: Program,
        format: Format,
        setup: &Setup,
    ) -> Result<Self> {
        let source = Source { most_moves: format.most_moves, ..Source::solver(name, promise) };
        Ok(Self {
            source,
            runner: Box::new(Batches::new(program, format, setup)?),
            preparation: Duration::ZERO,
        })
    }

    /// A program that keeps running, and gets one instance at a time.
    pub fn lines(name: &str, promise: Promise, program: Program) -> Self {
        Self {
            source: Source::solver(name, promise),
            runner: Box::new(Dialogues::new(program)),
            preparation: Duration::ZERO,
        }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }
}
