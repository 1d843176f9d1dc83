//! Stands in for child/ where there are no process groups.

use std::convert::Infallible;
use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Allowance, Ended, Program, Usage};

/// None is ever made.
pub struct Child {
    pub usage: Usage,
    never: Infallible,
}

impl Child {
    pub fn spawn(_program: &Program) -> io::Result<Self> {
        Err(io::Error::other("outside programs can be run only on Unix; on Windows, use WSL"))
    }

    pub fn finish(self, _input: &[u8]) -> io::Result<Ended> {
        match self.never {}
    }

    pub fn ask(
        &mut self,
        _input: &[u8],
        _allowance: Allowance,
        _is_answered: impl FnMut(&mut Vec<u8>) -> bool,
    ) -> io::Result<bool> {
        match self.never {}
    }

    pub fn allow(&mut self, _allowance: Allowance) {
        match self.never {}
    }

    pub fn sample(&mut self) {
        match self.never {}
    }
}

pub fn kill_orphans() {}

pub fn ending_signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}
