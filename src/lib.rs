//! Benchmark, cross-check and judge sliding-tile puzzle solvers.

pub mod puzzle;
pub mod progress;
pub mod search;
