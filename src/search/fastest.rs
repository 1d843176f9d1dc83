//! Choosing an algorithm for those who want only the smallest shortest path.

use anyhow::Result;

use super::heuristic::pattern::LargeTables;
use super::{Budget, Goals, Limits, Prepared, Registry, Setup, StopFlag, has_table};
use crate::puzzle::Instance;

/// The quickest way through hard boards, once its tables have been built.
pub const STRONGEST: &str = "idastar-pdb-large:prune=on";
const STRONG: &str = "idastar-pdb:prune=on";
/// A search without tables expands this many boards in a small part of the time that tables take.
const FEW_NODES: u64 = 200_000;

pub fn prepare_builtin(name: &str, goals: Goals, setup: &Setup) -> Result<Prepared> {
    Registry::builtin().resolve(name)?.prepare(goals, setup)
}

/// A quick one whose counters are the same on every machine.
pub fn steady(goals: Goals, setup: &Setup) -> Result<Prepared> {
    prepare_builtin(if has_table(goals.size()) { "table" } else { STRONG }, goals, setup)
}

/// The one that is expected to be done soonest with very many instances.
pub fn fastest_for_many(goals: Goals, setup: &Setup) -> Result<Prepared> {
    setup.reference(goals, || {
        let is_cached = LargeTables::missing(goals, setup).is_some_and(|missing| missing.is_empty());
        // Nobody has asked for the large tables, so it is no error if they do not fit the memory.
        if is_cached && let Ok(strongest) = prepare_builtin(STRONGEST, goals, setup) {
            return Ok(strongest);
        }
        steady(goals, setup)
    })
}

/// The same for these instances, which are all of one size. Tables pay only when there is enough to solve.
pub fn fastest(instances: &[Instance], goals: Goals, setup: &Setup) -> Result<Prepared> {
    match (goals.size().cells(), instances.len()) {
        (..=9, ..4000) => return prepare_builtin("idastar", goals, setup),
        (10, ..10_000) => return prepare_builtin(STRONG, goals, setup),
        (11.., ..100) => {
            let plain = prepare_builtin("idastar-conflict", goals, setup)?;
            let limits = Limits { nodes: Some(FEW_NODES), ..Limits::default() };
            let mut session = plain.session(Budget::new(limits, StopFlag::default()));
            if instances.iter().all(|&instance| session.solve(instance).is_ok()) {
                return Ok(plain);
            }
        }
        _ => {}
    }
    fastest_for_many(goals, setup)
}
