//! Deciding who is right: replay, cross-checking, and the proofs behind `verify`.

mod cross_check;
mod failure;
mod proof;
mod replay;
mod verdict;

pub use cross_check::{Best, Entry, Evidence, Ruling, Source, Witness, worse};
pub use failure::Failure;
pub use proof::audit::{Audit, audit};
pub use proof::foundations;
pub use replay::replay;
pub use verdict::{Outcome, Status, Verdict};

#[cfg(test)]
mod tests;
