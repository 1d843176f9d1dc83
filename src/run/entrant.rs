//! Those who are asked to solve: algorithms, and outside programs.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::program::Program;
use crate::puzzle::Promise;
use crate::search::{Algorithm, Goals, Prepared, Setup};

#[derive(Clone)]
pub enum Contender {
    Algorithm(Algorithm),
    Program { name: String, program: Program },
}

impl Contender {
    pub fn name(&self) -> &str {
        match self {
            Self::Algorithm(algorithm) => algorithm.name(),
            Self::Program { name, .. } => name,
        }
    }

    pub fn program(&self) -> Option<&Program> {
        if let Self::Program { program, .. } = self { Some(program) } else { None }
    }
}

/// A contender that is ready to solve.
pub struct Entrant {
    pub name: String,
    pub engine: Engine,
    /// The time to build an algorithm's tables, or for one process of a program to start.
    pub setup: Duration,
}

pub enum Engine {
    /// Prepared for each size that it supports.
    Algorithm(Vec<Prepared>),
    Program(Program),
}

impl Entrant {
    pub fn new(contender: &Contender, goals: &[Goals], setup: &Setup) -> Result<Self> {
        let started = Instant::now();
        let (engine, setup) = match contender {
            Contender::Algorithm(algorithm) => {
                let supported = goals.iter().filter(|goals| algorithm.supports(goals.size()));
                let prepare =
                    |&goals| super::panics::in_setup(algorithm.name(), || algorithm.prepare(goals, setup));
                (Engine::Algorithm(supported.map(prepare).collect::<Result<_>>()?), started.elapsed())
            }
            Contender::Program { program, .. } => (Engine::Program(program.clone()), program.start_up()?),
        };
        Ok(Self { name: contender.name().to_owned(), engine, setup })
    }

    pub fn promise(&self) -> Promise {
        match &self.engine {
            Engine::Algorithm(_) => Promise::Smallest,
            Engine::Program(program) => program.promise,
        }
    }

    /// How many instances it must be given at a time.
    pub fn batch(&self) -> Option<usize> {
        if let Engine::Program(program) = &self.engine { Some(program.format.batch) } else { None }
    }
}
