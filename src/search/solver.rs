//! What a solver is, and what the built-in ones do before they search.

use std::sync::Arc;

use super::meter::{Limit, Meter};
use crate::puzzle::{Answer, Board, Instance, Path, Size};

/// Anything that solves instances. Each thread gets a solver of its own.
///
/// A solver may keep buffers and tables from one instance to the next, but nothing that it learnt
/// about an instance.
pub trait Solver: Send {
    /// Finds a path that keeps the algorithm's [`Promise`](crate::Promise): unless it says otherwise, the
    /// shortest path that comes first in the order `d < l < r < u`.
    ///
    /// The instance is as the dataset gives it: its goal is arbitrary, and it may be unsolvable.
    ///
    /// # Errors
    /// The [`Limit`] that `meter` reports, passed on with `?`, or [`Limit::GaveUp`].
    fn solve(&mut self, instance: Instance, meter: &mut Meter) -> Result<Answer, Limit>;
}

/// A built-in search, which leaves the easy cases to [`Canonical`].
pub trait Search: Send {
    /// Solves a solvable instance whose goal is canonical and is not its start.
    fn search(&mut self, instance: Instance, meter: &mut Meter) -> Result<Path, Limit>;
}

/// How each thread makes its solver.
pub type MakeSolver = Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>;

/// Each thread makes a search by `make`, and gets it wrapped as a solver.
pub fn canonical<S: Search + 'static>(make: impl Fn() -> S + Send + Sync + 'static) -> MakeSolver {
    Arc::new(move || Box::new(Canonical(make())))
}

/// Makes a [`Solver`] of a [`Search`].
struct Canonical<S>(S);

impl<S: Search> Solver for Canonical<S> {
    fn solve(&mut self, instance: Instance, meter: &mut Meter) -> Result<Answer, Limit> {
        solve_canonically(
            instance,
            #[inline(always)]
            |instance| self.0.search(instance, meter),
        )
    }
}

/// The one place where tiles are renamed and parity is tested, before a search.
#[inline(always)]
pub fn solve_canonically<E>(
    instance: Instance,
    search: impl FnOnce(Instance) -> Result<Path, E>,
) -> Result<Answer, E> {
    // On the 8-puzzle this is half of a table look-up's work, so it is compiled with the size known.
    match instance.size() {
        Size::EIGHT => solve_sized(instance, Size::EIGHT, search),
        size => solve_sized(instance, size, search),
    }
}

#[inline(always)]
fn solve_sized<E>(
    instance: Instance,
    size: Size,
    search: impl FnOnce(Instance) -> Result<Path, E>,
) -> Result<Answer, E> {
    // Before the renaming, since a board that was just written byte by byte is slow to read whole.
    if instance.start() == instance.goal() {
        return Ok(Answer::Path(Path::new()));
    }
    let instance = instance.renamed_towards(Board::canonical_goal(size, instance.goal().blank()));
    if instance.start().parity() == instance.goal().blank_parity() {
        search(instance).map(Answer::Path)
    } else {
        Ok(Answer::Unsolvable)
    }
}
