//! Everything that is worked out from a run's rows: statistics, comparisons, tables and charts.

pub mod compare;
mod grid;
mod render;
mod stats;

pub use grid::Grid;
pub use render::{files_in, write};
pub use stats::grade::Grade;
pub use stats::paired::Paired;
pub use stats::summary::{Summary, check_baseline};
