//! Generating, reading and writing instances; the judges' formats.

mod filter;
mod formats;
mod generate;
mod label;
pub mod read;
mod record;
mod source;
mod spool;
mod write;

pub use formats::{FORMATS, Format, JudgeLimits, LINES, Reply, parse_line};
pub use generate::{Cases, Depths, Generator, Random, Recipe, Selection, Workload, workloads, workloads_of};
pub use label::{Label, printable};
pub use record::Record;
pub use source::{Dataset, Fingerprint};
pub use write::{Columns, write_in_order};
