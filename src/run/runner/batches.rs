//! A program in a judge's format, which is started anew for each batch.

use std::time::Duration;

use anyhow::Result;

use super::{PerThread, Runner, Work};
use crate::check::Attempt;
use crate::dataset::Format;
use crate::program::{Batch, CannotStart, Program, Usage, command_line};
use crate::puzzle::Instance;
use crate::search::{Budget, Counters, Limit, Limits, Session, Setup, fastest_for_many};

pub struct Batches {
    program: Program,
    format: Format,
    /// Where the judge promises a depth: a search that gives up beyond it.
    depth_gauges: Option<PerThread<Session>>,
    has_run: PerThread<bool>,
}

impl Batches {
    pub fn new(program: Program, format: Format, setup: &Setup) -> Result<Self> {
        let gauges = |deepest| -> Result<_> {
            let search = fastest_for_many(format.goals(), setup)?;
            let budget =
                Budget::new(Limits { moves: Some(deepest), ..Limits::default() }, program.stop.clone());
            Ok(PerThread::new(|| search.session(budget.clone())))
        };
        let depth_gauges = format.deepest.map(gauges).transpose()?;
        Ok(Self { program, format, depth_gauges, has_run: PerThread::new(|| false) })
    }
}

impl Runner for Batches {
    fn admits(&self, instance: Instance) -> bool {
        let is_too_deep = |gauges: &PerThread<Session>| gauges.get().solve(instance) == Err(Limit::Length);
        self.format.allows(instance) && !self.depth_gauges.as_ref().is_some_and(is_too_deep)
    }

    fn scope(&self) -> String {
        let Format { name, size, goal, unsolvable, deepest, .. } = self.format;
        let solvable = if unsolvable.is_some() { "" } else { "solvable " };
        let goal = goal.map(|goal| format!(" with the goal {goal}")).unwrap_or_default();
        let depth = deepest.map(|moves| format!(", at most {moves} moves deep")).unwrap_or_default();
        format!("{name} has only {solvable}{size} boards{goal}{depth}")
    }

    fn batch(&self) -> usize {
        self.format.batch
    }

    fn program(&self) -> Option<String> {
        Some(format!("{}: {}", self.format, command_line(&self.program.command)))
    }

    /// Only the file cache outlasts a process.
    fn needs_set_up(&self, _next: Instance) -> bool {
        !*self.has_run.get()
    }

    /// Only a whole process can be timed, so its cases share its time equally.
    fn attempt(&self, instances: &[Instance], _time: Duration) -> Result<Work> {
        let mut attempts = vec![Attempt::UNSUPPORTED; instances.len().min(self.batch())];
        let places: Vec<_> = (0..attempts.len()).filter(|&place| self.admits(instances[place])).collect();
        if places.is_empty() {
            return Ok(Work { attempts, ..Work::default() });
        }
        let cases: Vec<_> = places.iter().map(|&place| instances[place]).collect();
        let Batch { outcomes, usage, .. } = match Batch::run(&self.program, &self.format, &cases) {
            Err(_) if self.program.stop.is_raised() => return Ok(Work::default()),
            Err(error) => {
                let outcomes = vec![error.downcast::<CannotStart>()?.into(); cases.len()];
                Batch { outcomes, answered: 0, output: Vec::new(), usage: Usage::default() }
            }
            Ok(batch) => batch,
        };
        *self.has_run.get() = true;
        let time_ns = (usage.wall.as_nanos() as u64).div_ceil(cases.len() as u64);
        for (place, outcome) in places.into_iter().zip(outcomes) {
            attempts[place] = Attempt { outcome, counters: Counters::ZERO, time_ns };
        }
        Ok(Work { attempts, usage: usage.with_doubt() })
    }
}
