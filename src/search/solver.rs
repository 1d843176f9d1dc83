use std::sync::Arc;

use super::{Limit, Meter};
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

pub fn canonical<S: Search + 'static>(make: impl Fn() -> S + Send + Sync + 'static) -> MakeSolver {
    Arc::new(move || Box::new(Canonical(make())))
}

/// Makes a [`Solver`] of a [`Search`]: the one place where parity is tested and tiles are renamed.
struct Canonical<S>(S);

impl<S: Search> Solver for Canonical<S> {
    fn solve(&mut self, instance: Instance, meter: &mut Meter) -> Result<Answer, Limit> {
        // On the 8-puzzle this is half of a table look-up's work, so it is compiled with the size known.
        match instance.size() {
            Size::EIGHT => self.solve_sized(instance, Size::EIGHT, meter),
            size => self.solve_sized(instance, size, meter),
        }
    }
}

impl<S: Search> Canonical<S> {
    #[inline(always)]
    fn solve_sized(&mut self, instance: Instance, size: Size, meter: &mut Meter) -> Result<Answer, Limit> {
        let goal = Board::from_packed(size, instance.goal().packed());
        let instance = Instance::towards(goal, instance.start().packed()).canonical();
        if instance.start() == instance.goal() {
            Ok(Answer::Path(Path::new()))
        } else if instance.start().parity() == instance.goal().blank_parity() {
            self.0.search(instance, meter).map(Answer::Path)
        } else {
            Ok(Answer::Unsolvable)
        }
    }
}
