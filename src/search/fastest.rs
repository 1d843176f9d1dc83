//! The choice of an algorithm for those who name none, and want only the answer.
//!
//! All of these are the built-in ones, whatever a user's registry has under their names. All but
//! [`second_best`] give the smallest path, so the choice never shows in an answer.

use anyhow::Result;

use super::algorithms::table::has_table;
use super::goals::Goals;
use super::heuristic::pattern::{Cache, MissingTables};
use super::meter::Budget;
use super::registry::Registry;
use super::session::Prepared;
use super::setup::Setup;
use crate::puzzle::Instance;

const MANHATTAN: &str = "idastar";
const CONFLICTS: &str = "idastar-conflict";
const TABLE: &str = "table";
const STRONG: &str = "idastar-pdb:prune=on";
/// The quickest way through hard boards, once its tables have been built.
pub const STRONGEST: &str = "idastar-pdb-large:prune=on";
const WIDE_BEAM: &str = "beam:h=pdb:width=20000";

/// A search without tables expands this many boards in a small part of the time that tables take.
pub const FEW_NODES: u64 = 200_000;
/// Above 16 cells a shortest path can take days, so it is looked for only this many expansions, a few seconds.
pub const PATIENCE: u64 = 50_000_000;

fn prepare(name: &str, goals: Goals, setup: &Setup) -> Result<Prepared> {
    Registry::builtin().resolve(name)?.prepare(goals, setup)
}

/// The quickest one that is ready at once.
pub fn without_tables(goals: Goals, setup: &Setup) -> Result<Prepared> {
    prepare(if goals.size().cells() <= 9 { MANHATTAN } else { CONFLICTS }, goals, setup)
}

/// A quick one whose counters are the same on every machine.
pub fn steady(goals: Goals, setup: &Setup) -> Result<Prepared> {
    prepare(if has_table(goals.size()) { TABLE } else { STRONG }, goals, setup)
}

/// The one that is expected to be done soonest with very many instances.
pub fn fastest_for_many(goals: Goals, setup: &Setup) -> Result<Prepared> {
    setup.reference(goals, || {
        let is_cached = missing_large_tables(goals, setup).is_some_and(|missing| missing.is_empty());
        // Nobody has asked for the large tables, so it is no error if they do not fit the memory.
        if is_cached && let Ok(strongest) = prepare(STRONGEST, goals, setup) {
            return Ok(strongest);
        }
        steady(goals, setup)
    })
}

/// The same for instances that come one by one. It goes by the size alone, so that any tables are built at once.
pub fn fastest_for_stream(goals: Goals, setup: &Setup) -> Result<Prepared> {
    if goals.size().cells() <= 9 { without_tables(goals, setup) } else { fastest_for_many(goals, setup) }
}

/// The same for these instances, which are all of one size. Tables pay only when there is enough to solve.
pub fn fastest(instances: &[Instance], goals: Goals, setup: &Setup) -> Result<Prepared> {
    match (goals.size().cells(), instances.len()) {
        (..=9, ..4000) => return without_tables(goals, setup),
        (10, ..10_000) => return prepare(STRONG, goals, setup),
        (11.., ..100) => {
            let plain = without_tables(goals, setup)?;
            let mut session = plain.session(Budget::of_nodes(FEW_NODES));
            if instances.iter().all(|&instance| session.solve(instance).is_ok()) {
                return Ok(plain);
            }
        }
        _ => {}
    }
    fastest_for_many(goals, setup)
}

/// One that finds a good path within seconds, for a board whose shortest is out of reach.
pub fn second_best(goals: Goals, setup: &Setup) -> Result<Prepared> {
    prepare(WIDE_BEAM, goals, setup)
}

/// The bytes of the tables that [`STRONGEST`] would have to build, if `prepared` is a weaker form of it.
pub fn cost_of_strongest(prepared: &Prepared, setup: &Setup) -> Option<u64> {
    if prepared.name.split(':').next() != STRONG.split(':').next() {
        return None;
    }
    let missing = missing_large_tables(prepared.goals, setup)?;
    (!missing.is_empty()).then(|| missing.bytes())
}

/// Nothing if the size has no large tables, or there is nowhere to keep them.
fn missing_large_tables(goals: Goals, setup: &Setup) -> Option<MissingTables> {
    MissingTables::new(goals, &Cache::new(setup.cache.clone()).ok()?)
}
