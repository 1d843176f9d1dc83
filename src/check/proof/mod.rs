//! The proofs behind `verify`, apart from those of the algorithms.

pub mod audit;
pub mod foundations;
mod published;
pub mod sample;
