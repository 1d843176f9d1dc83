//! Stands in for child/ where there are no process groups.

use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Ended, Program};

pub enum Child {}

impl Child {
    pub fn spawn(_program: &Program) -> io::Result<Self> {
        Err(io::Error::other("outside programs can be run only on Unix; on Windows, use WSL"))
    }

    pub fn finish(self, _input: &[u8]) -> io::Result<Ended> {
        match self {}
    }
}

pub fn kill_orphans() {}

pub fn ending_signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}
