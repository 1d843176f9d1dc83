//! The command line, through the real binary.

mod answers;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod docs;
mod generate;
mod hard;
mod join;
mod promises;
mod reading;
mod report;
mod resume;
mod run;
mod solve;
