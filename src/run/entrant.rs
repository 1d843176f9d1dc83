//! Those who are asked to solve: algorithms and outside programs, and the files of those who have solved already.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::in_process::InProcess;
use crate::check::{Source, Witness};
use crate::dataset::{Answers, Format};
use crate::program::{Driver, Program, Protocol};
use crate::puzzle::{Instance, Promise};
use crate::runner::Runner;
use crate::search::{Algorithm, Budget, Goals, Limit, Limits, Prepared, Setup, fastest_for_many};

pub struct Entrant {
    /// Its name and its promise.
    pub source: Source,
    kind: Kind,
    /// The time that its tables took to build.
    pub preparation: Duration,
}

enum Kind {
    Algorithm(InProcess),
    Program(Driver, Option<DepthLimit>),
    Answers(Answers),
}

/// Where a judge promises a depth: a search that stops beyond it.
struct DepthLimit {
    search: Prepared,
    budget: Arc<Budget>,
}

impl DepthLimit {
    fn new(format: &Format, program: &Program, setup: &Setup) -> Result<Option<Self>> {
        let Some(deepest) = format.deepest else { return Ok(None) };
        let budget = Budget::new(Limits { moves: Some(deepest), ..Limits::default() }, program.stop.clone());
        Ok(Some(Self { search: fastest_for_many(format.goals(), setup)?, budget }))
    }

    fn allows(&self, instance: Instance) -> bool {
        self.search.session(self.budget.clone()).solve(instance) != Err(Limit::Length)
    }
}

impl Entrant {
    pub fn algorithm(
        algorithm: &Algorithm,
        goals: &[Goals],
        setup: &Setup,
        budget: &Arc<Budget>,
    ) -> Result<Self> {
        let started = Instant::now();
        let kind = Kind::Algorithm(InProcess::new(algorithm, goals, setup, budget)?);
        let witness = if algorithm.is_table() { Witness::Table } else { Witness::Algorithm };
        let source = Source {
            witness: algorithm.is_built_in().then_some(witness),
            ..Source::under_test(algorithm.name(), algorithm.promise())
        };
        Ok(Self { source, kind, preparation: started.elapsed() })
    }

    /// It is held to the format's promise.
    pub fn program(name: &str, program: Program, format: Format, setup: &Setup) -> Result<Self> {
        let depth_limit = DepthLimit::new(&format, &program, setup)?;
        Ok(Self {
            source: Source::speaking(name, &format),
            kind: Kind::Program(Driver::new(program, format.into()), depth_limit),
            preparation: Duration::ZERO,
        })
    }

    pub fn answers(name: &str, answers: Answers, promise: Promise) -> Self {
        Self {
            source: Source::under_test(name, promise),
            kind: Kind::Answers(answers),
            preparation: Duration::ZERO,
        }
    }

    pub fn file(&self) -> Option<&Answers> {
        if let Kind::Answers(answers) = &self.kind { Some(answers) } else { None }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// For an outside program.
    pub fn driver(&self) -> Option<&Driver> {
        if let Kind::Program(driver, _) = &self.kind { Some(driver) } else { None }
    }

    fn judges_format(&self) -> Option<&Format> {
        if let Protocol::Judge(format) = &self.driver()?.protocol { Some(format) } else { None }
    }

    /// For one thread. A file is asked nothing.
    pub(super) fn runner(&self) -> Option<Box<dyn Runner + '_>> {
        match &self.kind {
            Kind::Algorithm(algorithm) => Some(Box::new(algorithm.runner())),
            Kind::Program(driver, _) => Some(driver.runner()),
            Kind::Answers(_) => None,
        }
    }

    /// How many instances it is given at once, and share one measurement of time.
    #[inline]
    pub(super) fn batch(&self) -> usize {
        self.judges_format().map_or(1, |format| format.batch)
    }

    #[inline]
    pub fn admits(&self, instance: Instance) -> bool {
        match &self.kind {
            Kind::Algorithm(algorithm) => algorithm.supports(instance.size()),
            Kind::Answers(_) => true,
            Kind::Program(_, depth_limit) => {
                self.judges_format().is_none_or(|format| format.allows(instance))
                    && depth_limit.as_ref().is_none_or(|limit| limit.allows(instance))
            }
        }
    }

    /// Why it may not admit an instance.
    pub fn scope(&self) -> String {
        let Some(Format { name, size, goal, unsolvable, deepest, .. }) = self.judges_format() else {
            return "it does not work on their size; `list` shows which algorithms do".to_owned();
        };
        let solvable = if unsolvable.is_some() { "" } else { "solvable " };
        let goal = goal.map(|goal| format!(" with the goal {goal}")).unwrap_or_default();
        let depth = deepest.map(|moves| format!(", at most {moves} moves deep")).unwrap_or_default();
        format!("{name} has only {solvable}{size} boards{goal}{depth}")
    }
}
