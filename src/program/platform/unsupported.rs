//! The systems on which no program can be started.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Exit, Readiness, Sample, Streams};

pub enum Process {}

impl Process {
    pub fn spawn(_command: &[OsString]) -> io::Result<Self> {
        Err(io::Error::other("outside programs can be run only on Unix; on Windows, use WSL"))
    }

    pub fn write(&mut self, _input: &mut &[u8]) {
        match *self {}
    }

    pub fn close_input(&mut self) {
        match *self {}
    }

    pub fn has_unread_input(&self) -> bool {
        match *self {}
    }

    pub fn wait(&self, _has_input: bool, _patience: Duration) -> io::Result<Readiness> {
        match *self {}
    }

    pub fn read(&mut self, _streams: &mut Streams) -> io::Result<()> {
        match *self {}
    }

    pub fn exit(&mut self) -> io::Result<Option<Exit>> {
        match *self {}
    }

    pub fn sample(&mut self) -> Option<Sample> {
        match *self {}
    }

    pub fn is_stalled(&self) -> bool {
        match *self {}
    }

    pub fn has_children(&mut self) -> bool {
        match *self {}
    }
}

pub fn is_not_executable(_error: &io::Error) -> bool {
    false
}

pub fn kill_orphans() {}

pub fn ending_signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}
