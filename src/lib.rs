//! Benchmark, cross-check and judge sliding-tile puzzle solvers.

pub mod check;
pub mod dataset;
pub mod program;
pub mod progress;
pub mod puzzle;
pub mod search;
