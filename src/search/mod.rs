//! The algorithms, and what they are built from.

mod algorithm;
mod algorithms;
mod census;
pub mod heuristic;
pub mod kernel;
mod meter;
mod registry;
mod setup;
mod solver;

pub use algorithm::{Algorithm, Prepared, Session};
pub use algorithms::table::{Table, has_table};
pub use census::Census;
pub use meter::{Budget, Counters, Limit, Limits, Meter, StopFlag};
pub use registry::{Registry, fastest, fastest_for_many};
pub use setup::{Goals, PerGoal, Setup};
pub use solver::Solver;
