//! Benchmark, cross-check and judge sliding-tile puzzle solvers.

pub mod dataset;
pub mod progress;
pub mod puzzle;
pub mod search;
