//! The algorithms, and what they are built from.
//!
//! The modules stand on each other in this order, the lowest first, and none imports from a later one:
//!
//! | Module | What it holds |
//! |---|---|
//! | `meter`, `goals`, `solver` | What a solver is, what it is prepared for, and how it is counted and limited |
//! | `kernel` | Words, steps, queues and hash tables. It knows no heuristic |
//! | `heuristic` | The traits and the heuristics. It knows no algorithm |
//! | `algorithms`, `census` | The searches |
//! | `session`, `setup` | A solver at work, and the tables that a job shares |
//! | `registry` | Names, options, sizes and defaults: the only place where a heuristic meets a search |
//! | `fastest` | The choice of an algorithm for those who name none |

mod algorithms;
mod census;
pub mod fastest;
mod goals;
pub mod heuristic;
pub mod kernel;
mod meter;
mod registry;
mod session;
mod setup;
mod solver;

pub use algorithms::table::{Table, has_table};
pub use census::Census;
pub use fastest::{STRONGEST, fastest, fastest_for_many, steady};
pub use goals::Goals;
#[cfg(test)]
pub use goals::PerGoal;
pub use meter::{Budget, Counters, Limit, Limits, Meter, StopFlag};
pub use registry::{Algorithm, Built, Entry, Informed, NamedHeuristic, Options, Pace, Registry};
pub use session::{Prepared, Session};
pub use setup::Setup;
pub use solver::Solver;
