//! Choosing an algorithm for those who want only the answer.

use super::heuristic::{Heuristic, Manhattan};
use super::{Algorithm, Registry, has_table};
use crate::puzzle::{Instance, Size};

/// The built-in algorithm that is expected to be done soonest with very many instances of a size.
pub fn fastest_for_many(size: Size) -> Algorithm {
    builtin(if has_table(size) { "table" } else { "idastar-pdb" })
}

/// The same for these instances, all of one size. Tables pay only when there is enough to solve.
pub fn fastest(instances: &[Instance]) -> Algorithm {
    let size = instances.first().map_or(Size::EIGHT, |instance| instance.size());
    let is_near = |instance: &Instance| Manhattan::new(instance.goal()).estimate(instance.start()) <= 12;
    match (size.cells(), instances.len()) {
        (..=9, ..4000) => builtin("idastar"),
        (10, ..10_000) => builtin("idastar-pdb"),
        (11.., ..100) if size.rows().min(size.columns()) > 2 && instances.iter().all(is_near) => {
            builtin("idastar-conflict")
        }
        _ => fastest_for_many(size),
    }
}

fn builtin(name: &str) -> Algorithm {
    Registry::builtin().get(name).expect("a built-in algorithm").clone()
}
