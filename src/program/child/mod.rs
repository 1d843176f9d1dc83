//! One run of a program, held to its limits, of which nothing is left behind.

mod pipes;
mod procfs;
mod tree;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use pipes::Pipes;
use rustix::process::{self as unix, Signal};
use tree::Tree;
pub use tree::kill_orphans;
use wait4::{ResUse, Wait4};

use super::{End, Ended, MOST_OUTPUT, Program, SLEEP_FACTOR, Usage};
use crate::search::Limit;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(5);
/// A longer gap between two looks means that it was we who slept.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// A signal to a whole job may reach a program this much sooner than it reaches us.
const SIGNAL_DELAY: Duration = Duration::from_millis(400);

pub struct Child<'a> {
    program: &'a Program,
    process: std::process::Child,
    tree: Tree,
    pipes: Pipes,
    started: Instant,
    sampled: Instant,
    usage: Usage,
}

impl<'a> Child<'a> {
    pub fn spawn(program: &'a Program) -> io::Result<Self> {
        let mut command = Command::new(&program.command[0]);
        command
            .args(&program.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let started = Instant::now();
        let (mut process, tree) = Tree::spawn(&mut command)?;
        let pipes = Pipes::of(&mut process)?;
        Ok(Self { program, process, tree, pipes, started, sampled: started, usage: Usage::default() })
    }

    /// Gives the program all its input, and waits for its end.
    pub fn finish(mut self, mut input: &[u8]) -> io::Result<Ended> {
        self.limit_cpu_without_us();
        let (mut stopped, mut pause) = (None, Duration::from_micros(20));
        let exit = loop {
            self.pipes.write(&mut input);
            if input.is_empty() {
                self.pipes.close_input();
            }
            if !self.pipes.wait(!input.is_empty(), TICK)? {
                // With its pipes closed, a process is nearly always about to exit.
                std::thread::sleep(pause);
                pause = TICK.min(2 * pause);
            }
            self.pipes.read()?;
            if let Some(exit) = self.process.try_wait4()? {
                break exit;
            }
            if self.sampled.elapsed() >= TICK {
                self.sample();
            }
            if let Some(end) = self.limit_reached() {
                self.tree.kill();
                // The leader may have moved to another group.
                self.process.kill()?;
                stopped = stopped.or(Some(end));
            }
        };
        self.usage.wall = self.started.elapsed();
        self.conclude(stopped, &exit)
    }

    /// Has the system end the program a little after its limit, should we be killed outright.
    fn limit_cpu_without_us(&self) {
        #[cfg(target_os = "linux")]
        {
            let seconds = Some(self.program.time_limit.as_secs() + 2);
            let limit = unix::Rlimit { current: seconds, maximum: seconds };
            let _ = unix::prlimit(Some(unix::Pid::from_child(&self.process)), unix::Resource::Cpu, limit);
        }
    }

    fn sample(&mut self) {
        let gap = std::mem::replace(&mut self.sampled, Instant::now()).elapsed().min(LONGEST_TICK);
        let sample = self.tree.sample(self.program.memory_limit);
        self.usage.cpu = self.usage.cpu.max(sample.cpu);
        self.usage.peak_bytes = self.usage.peak_bytes.max(sample.bytes);
        self.usage.asleep += if sample.is_awake { Duration::ZERO } else { gap };
    }

    fn limit_reached(&self) -> Option<End> {
        let (program, usage) = (self.program, self.usage);
        let limits = [
            (program.stop.is_raised(), End::Limit(Limit::Interrupted)),
            (self.pipes.output.len() > MOST_OUTPUT, End::Flood),
            (usage.peak_bytes > program.memory_limit, End::Limit(Limit::Memory)),
            (usage.cpu > program.time_limit, End::Limit(Limit::Time)),
            (usage.asleep > SLEEP_FACTOR * program.time_limit, End::Limit(Limit::Time)),
        ];
        limits.into_iter().find_map(|(is_reached, end)| is_reached.then_some(end))
    }

    fn conclude(mut self, stopped: Option<End>, exit: &ResUse) -> io::Result<Ended> {
        let left_children = stopped.is_none() && !self.tree.ends();
        self.pipes.read()?;
        self.usage.cpu = self.usage.cpu.max(exit.rusage.utime + exit.rusage.stime + self.tree.orphans_cpu);
        // Linux's figure for a child is never below its parent's, and lags a little. So one close to ours may be ours.
        let ours = procfs::bytes(unix::getpid(), "status", "VmHWM");
        if exit.rusage.maxrss > ours + ours / 8 + (2 << 20) {
            self.usage.peak_bytes = self.usage.peak_bytes.max(exit.rusage.maxrss);
        }
        let signalled = Instant::now();
        while stopped.is_none()
            && was_told_to_end(exit.status)
            && !self.program.stop.is_raised()
            && signalled.elapsed() < SIGNAL_DELAY
        {
            std::thread::sleep(TICK);
        }
        let end = stopped.or_else(|| self.limit_reached()).unwrap_or_else(|| match exit.status {
            status if !status.success() => End::Crash(status.to_string()),
            _ if left_children => End::LeftChildren,
            _ => End::Success,
        });
        self.pipes.output.truncate(MOST_OUTPUT);
        Ok(Ended { end, output: self.pipes.output, errors: self.pipes.errors, usage: self.usage })
    }
}

/// Whether a signal that ends whole jobs has ended the program, or what its shell ran.
fn was_told_to_end(status: ExitStatus) -> bool {
    let number = status.signal().or(status.code().map(|code| code - 128));
    let signals = [Signal::HUP, Signal::INT, Signal::QUIT, Signal::KILL, Signal::TERM];
    signals.iter().any(|signal| Some(signal.as_raw()) == number)
}

/// The signals that end a job. A hang-up is not one under `nohup`, nor where we cannot tell.
pub fn ending_signals() -> Vec<i32> {
    let ignored = procfs::field(unix::getpid(), "status", "SigIgn")
        .and_then(|mask| u64::from_str_radix(&mask, 16).ok());
    let hang_up =
        ignored.is_some_and(|mask| mask >> (Signal::HUP.as_raw() - 1) & 1 == 0).then_some(Signal::HUP);
    [Signal::INT, Signal::QUIT, Signal::TERM].into_iter().chain(hang_up).map(Signal::as_raw).collect()
}
