//! Stands in for `process.rs` where there are no process groups.

use std::io;

use super::{Execution, Program};

pub(super) fn execute(_program: &Program, _input: &[u8]) -> io::Result<Execution> {
    Err(io::Error::other("outside programs can be run only on Unix; on Windows, use WSL"))
}

pub fn kill_orphans() {}
