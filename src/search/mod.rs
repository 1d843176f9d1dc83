//! The algorithms, and what they are built from.

mod algorithm;
mod algorithms;
mod census;
pub mod families;
mod fastest;
pub mod heuristic;
pub mod kernel;
mod meter;
mod options;
mod registry;
mod session;
mod setup;
mod solver;

pub use algorithm::{Algorithm, Pace};
pub use algorithms::table::{Table, has_table};
pub use census::Census;
pub use fastest::{STRONGEST, fastest, fastest_for_many, prepare_builtin, steady};
pub use meter::{Budget, Counters, Limit, Limits, Meter, StopFlag};
pub use options::Options;
pub use registry::Registry;
pub use session::{Prepared, Session};
pub use setup::{Goals, PerGoal, Setup};
pub use solver::Solver;
