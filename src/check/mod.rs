//! Deciding who is right: replay, cross-checking, and the proofs behind `verify`.

mod cross_check;
mod failure;
mod incident;
mod printed;
mod proof;
mod replay;
mod verdict;

pub use cross_check::{Evidence, Source, Statement};
pub use failure::Failure;
pub use incident::{Incident, IncidentKind, IncidentNote};
pub use printed::Printed;
pub use proof::audit::{Audit, audit};
pub use proof::foundations;
pub use proof::sample::{Known, Specimens};
pub use replay::{flaw, replay};
pub use verdict::{Attempt, Outcome, Status, Verdict, Witness};

#[cfg(test)]
mod tests;
