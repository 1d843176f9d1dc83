//! Generating, reading and writing instances; the judges' formats.

#[cfg(feature = "cli")]
mod answers;
#[cfg(feature = "cli")]
mod filter;
#[cfg(feature = "cli")]
mod formats;
mod generate;
mod label;
#[cfg(feature = "cli")]
pub mod read;
mod record;
#[cfg(feature = "cli")]
mod source;
#[cfg(feature = "cli")]
mod spool;
#[cfg(feature = "cli")]
mod write;

#[cfg(feature = "cli")]
pub use answers::{Answers, Reported, Said};
#[cfg(feature = "cli")]
pub use formats::{FORMATS, Format, JudgeLimits, LINES, Reply, parse_line};
pub use generate::{Cases, Depths, Generator, Random, Recipe, Selection, Workload, workloads, workloads_of};
pub use label::{Label, printable};
pub use record::Record;
#[cfg(feature = "cli")]
pub use source::{Dataset, Fingerprint};
#[cfg(feature = "cli")]
pub use write::{Columns, Json, write_in_order};
