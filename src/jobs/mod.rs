//! The three uses of the pipeline: measuring, verifying and judging.

pub mod judge;
pub mod measure;
pub mod verify;
