//! The algorithms, and what they are built from.

mod algorithm;
mod astar;
mod bfs;
mod bidirectional;
mod board_map;
mod census;
mod closed;
pub mod heuristic;
mod idastar;
mod memory;
mod meter;
mod move_list;
pub mod pattern;
mod queue;
mod registry;
mod setup;
mod solver;
mod step;
mod table;
pub mod visited;

pub use algorithm::{Algorithm, Prepared, Session};
pub use census::Census;
pub use meter::{Budget, Counters, Limit, Limits, Meter, StopFlag};
pub use registry::{Registry, fastest, fastest_for_many};
pub use setup::{Goals, PerGoal, Setup};
pub use solver::Solver;
pub use table::{Table, has_table};
