//! Processes on Unix. Only Linux can sample them, through /proc.

mod guard;
mod memory;
mod pipes;
mod procfs;
mod tree;

use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use memory::MemoryWatch;
use pipes::Pipes;
use procfs::{Blocked, Stat};
use rustix::io::Errno;
use rustix::process::{self as unix, Signal};
use tree::ProcessTree;
pub use tree::kill_orphans;
use wait4::{ResUse, Wait4};

use super::{Exit, Readiness, Sample, Streams};

/// A process and all that it starts. They are killed when this is dropped.
pub struct Process {
    leader: Child,
    exit: Option<Exit>,
    tree: ProcessTree,
    pipes: Pipes,
    memory: MemoryWatch,
}

impl Process {
    pub fn spawn(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut leader, tree) = ProcessTree::spawn(&mut command)?;
        Ok(Self { pipes: Pipes::of(&mut leader)?, leader, exit: None, tree, memory: MemoryWatch::default() })
    }

    /// Writes as much of `input` as fits without waiting, and leaves the rest in it.
    pub fn write(&mut self, input: &mut &[u8]) {
        self.pipes.write(input);
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Whether it is certain not to have read all that it was given.
    pub fn has_unread_input(&self) -> bool {
        self.pipes.has_unread_input()
    }

    /// Waits until there is something to read or, if we have input for it, room to write.
    pub fn wait(&self, has_input: bool, patience: Duration) -> io::Result<Readiness> {
        self.pipes.wait(has_input, patience)
    }

    /// Adds what it has printed to `streams`, without waiting.
    pub fn read(&mut self, streams: &mut Streams) -> io::Result<()> {
        self.pipes.read(streams)
    }

    /// Nothing while it is running.
    pub fn exit(&mut self) -> io::Result<Option<Exit>> {
        if self.exit.is_none() {
            self.exit = self.leader.try_wait4()?.as_ref().map(exit);
        }
        Ok(self.exit.clone())
    }

    /// Nothing where the system does not say, or once it has exited.
    pub fn sample(&mut self) -> Option<Sample> {
        if self.exit.is_some() {
            return None;
        }
        let members = self.tree.members();
        let cpu = members.iter().filter_map(|member| Some(Stat::of(member.pid)?.cpu)).reduce(|a, b| a + b)?;
        let mut threads = members.iter().flat_map(|member| procfs::threads(member.pid));
        let is_awake = threads.any(|thread| Stat::of(thread).is_some_and(|stat| stat.is_awake()));
        Some(Sample { cpu, peak_bytes: self.memory.peak(&members), is_awake })
    }

    /// Whether it is certain that only more input can wake it: some thread waits for that, every other for that or
    /// for a child's end, and no alarm is handled.
    pub fn is_stalled(&self) -> bool {
        let Some(input) = self.pipes.input_name() else { return false };
        let mut is_reading = false;
        for member in self.tree.members() {
            if procfs::has_signal(member.pid, "SigCgt", Signal::ALARM) != Some(false) {
                return false;
            }
            for thread in procfs::threads(member.pid) {
                match Blocked::of(thread) {
                    Some(Blocked::Reading(file)) if file == input => is_reading = true,
                    Some(Blocked::OnChild) => {}
                    _ => return false,
                }
            }
        }
        is_reading
    }

    /// Once it has exited: whether anything that it started is still running.
    pub fn has_children(&mut self) -> bool {
        self.tree.has_orphans()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.exit.is_none() {
            self.tree.kill();
            // The leader may have moved to another group.
            if self.leader.kill().is_ok() {
                let _ = self.leader.wait();
            }
        }
    }
}

fn exit(ResUse { status, rusage }: &ResUse) -> Exit {
    // Linux's figure for a child is never below its parent's, and lags a little. So one close to ours may be ours.
    let ours = procfs::bytes(unix::getpid(), "status", "VmHWM").unwrap_or(0);
    let is_its_own = rusage.maxrss > ours + ours / 8 + (2 << 20);
    Exit {
        failure: (!status.success()).then(|| status.to_string()),
        was_told_to_end: was_told_to_end(*status),
        cpu: rusage.utime + rusage.stime,
        peak_bytes: is_its_own.then_some(rusage.maxrss),
    }
}

/// A shell whose command is ended by signal N exits with 128 + N.
fn was_told_to_end(status: ExitStatus) -> bool {
    let number = status.signal().or(status.code().map(|code| code - 128));
    let signals = [Signal::HUP, Signal::INT, Signal::QUIT, Signal::KILL, Signal::TERM];
    signals.iter().any(|signal| Some(signal.as_raw()) == number)
}

pub fn is_not_executable(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::NOEXEC)
}

/// The signals that end a job. A hang-up is not one under `nohup`, nor where we cannot tell.
pub fn ending_signals() -> Vec<i32> {
    let mut signals = vec![Signal::INT, Signal::QUIT, Signal::TERM];
    if procfs::has_signal(unix::getpid(), "SigIgn", Signal::HUP) == Some(false) {
        signals.push(Signal::HUP);
    }
    signals.into_iter().map(Signal::as_raw).collect()
}
