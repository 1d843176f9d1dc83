//! Benchmark, cross-check and judge sliding-tile puzzle solvers.

pub mod puzzle;
