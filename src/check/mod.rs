//! Deciding who is right: replay, cross-checking, and the proofs behind `verify`.

mod audit;
mod cross_check;
mod failure;
pub mod foundations;
mod outcome;
mod published;
mod replay;

pub use audit::{Audit, audit};
pub use cross_check::{Best, Entry, Evidence, Ruling, Source, Witness, worse};
pub use failure::Failure;
pub use outcome::{Outcome, Status, Verdict};
pub use replay::replay;

#[cfg(test)]
mod tests;
