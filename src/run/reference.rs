//! The built-in search that is asked, untimed, about an answer that nothing else can check.

use std::sync::Mutex;

use anyhow::{Result, bail};

use crate::puzzle::{Claim, Instance};
use crate::search::{Budget, Goals, Limit, Limits, Prepared, Setup, StopFlag, steady};
use crate::sync::lock;

/// Its budget is in nodes, so that a verdict does not depend on the machine. This is enough for nearly any
/// 15-puzzle.
const MOST_NODES: u64 = 20_000_000;
/// Above 16 cells most boards are beyond any budget, and would only waste it.
const MOST_NODES_WHEN_LARGE: u64 = 2_000_000;

pub struct Reference<'a> {
    goals: Vec<Goals>,
    stop: &'a StopFlag,
    /// A size's tables are built when they are first needed.
    prepared: Mutex<Vec<Prepared>>,
}

impl<'a> Reference<'a> {
    pub fn new(goals: Vec<Goals>, stop: &'a StopFlag) -> Self {
        Self { goals, stop, prepared: Mutex::default() }
    }

    /// Nothing if the instance is too hard.
    pub fn answer(&self, instance: Instance) -> Result<Option<Claim>> {
        if !instance.is_solvable() {
            return Ok(Some(Claim::Unsolvable));
        }
        let nodes = if instance.size().is_large() { MOST_NODES_WHEN_LARGE } else { MOST_NODES };
        let budget = Budget::new(Limits { nodes: Some(nodes), ..Limits::default() }, self.stop.clone());
        match self.prepared(instance)?.session(budget).solve(instance) {
            Ok(answer) => Ok(Some(answer.into())),
            Err(Limit::Interrupted) => bail!(Limit::Interrupted),
            Err(_) => Ok(None),
        }
    }

    fn prepared(&self, instance: Instance) -> Result<Prepared> {
        let mut prepared = lock(&self.prepared);
        if let Some(known) = prepared.iter().find(|known| known.size() == instance.size()) {
            return Ok(known.clone());
        }
        let goals = self.goals.iter().find(|goals| goals.size() == instance.size());
        // A set-up of its own keeps the tables off the run's progress bar.
        let new = steady(*goals.expect("the run has this size"), &Setup::default())?;
        Ok(prepared.push_mut(new).clone())
    }
}
