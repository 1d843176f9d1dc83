//! Generating, reading and writing instances; the judges' formats.

mod cases;
mod generate;
mod judges;
mod label;
mod random;
pub mod read;
mod record;
mod source;
mod workloads;
mod write;

pub use cases::Cases;
pub use generate::{Depths, Generator, Recipe, Selection};
pub use judges::{JUDGES, Judge, Reply, Rule};
pub use label::{Label, printable};
pub use random::Random;
pub use record::{Claim, Record};
pub use source::{Dataset, Fingerprint, Records};
pub use workloads::{Workload, workloads};
pub use write::{Columns, write_in_order};
