//! One process of a program, held to its limits, of which nothing is left behind.

mod pipes;
mod procfs;
mod tree;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use pipes::{Pipes, Readiness};
use rustix::process::{self as unix, Signal};
use tree::ProcessTree;
pub use tree::kill_orphans;
use wait4::{ResUse, Wait4};

use super::{Allowance, End, Ended, MOST_OUTPUT, Program, Usage};
use crate::search::Limit;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(5);
const AWAKE: Duration = Duration::from_micros(200);
/// A longer gap between two looks means that it was we who slept.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// A signal to a whole job may reach a program this much sooner than it reaches us.
const SIGNAL_DELAY: Duration = Duration::from_millis(400);
/// A program that has waited this long for input, with a question unanswered, will wait for ever.
const STALL: Duration = Duration::from_secs(1);

pub struct Child {
    program: Program,
    process: std::process::Child,
    tree: ProcessTree,
    pipes: Pipes,
    /// When it was started, or last asked something.
    started: Instant,
    sampled: Instant,
    allowance: Allowance,
    /// Its CPU time at that moment. Finding that out takes too long for a quick answer, so it is put off.
    cpu_before: Option<Duration>,
    /// For how long, without a break, it has been seen waiting for input.
    awaiting_input: Duration,
    /// Since that moment, but for the peak of memory.
    pub usage: Usage,
    stopped: Option<End>,
    exit: Option<ResUse>,
}

impl Child {
    pub fn spawn(program: &Program) -> io::Result<Self> {
        let mut command = Command::new(&program.command[0]);
        command
            .args(&program.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let started = Instant::now();
        let (mut process, tree) = ProcessTree::spawn(&mut command)?;
        Ok(Self {
            program: program.clone(),
            pipes: Pipes::of(&mut process)?,
            process,
            tree,
            started,
            sampled: started,
            allowance: Allowance::of(program.time_limit),
            cpu_before: Some(Duration::ZERO),
            awaiting_input: Duration::ZERO,
            usage: Usage::default(),
            stopped: None,
            exit: None,
        })
    }

    /// Gives the program some input, and waits until `is_answered` says so of its output. Returns whether it
    /// came to that; if not, [`Self::finish`] says why.
    pub fn ask(
        &mut self,
        mut input: &[u8],
        allowance: Allowance,
        mut is_answered: impl FnMut(&mut Vec<u8>) -> bool,
    ) -> io::Result<bool> {
        self.allow(allowance);
        loop {
            self.pipes.write(&mut input);
            // Waking from sleep takes longer than a quick answer does, so we stay awake for a moment.
            let is_early = self.usage.wall < AWAKE;
            if is_early {
                std::thread::yield_now();
            }
            let readiness =
                self.pipes.wait(!input.is_empty(), if is_early { Duration::ZERO } else { TICK })?;
            self.usage.wall = self.started.elapsed();
            if readiness == Readiness::Ready {
                self.pipes.read()?;
            }
            if is_answered(&mut self.pipes.output) {
                // Memory is touched at a few megabytes a millisecond, so a quicker answer has not used much.
                if self.usage.wall >= TICK / 5 {
                    self.sample();
                }
                return Ok(self.limit_reached().is_none());
            }
            let is_open = readiness != Readiness::Closed;
            if !is_open || self.sampled.elapsed() >= TICK {
                self.exit = self.process.try_wait4()?;
                if self.exit.is_some() || !is_open {
                    return Ok(false);
                }
                self.sample();
            }
            if self.usage.asleep > self.allowance.sleep || self.awaiting_input > STALL {
                // The end of its input shows whether it has an answer that it is holding back.
                self.stopped =
                    Some(if self.awaiting_input.is_zero() { End::Limit(Limit::Time) } else { End::Stalled });
                return Ok(false);
            } else if self.limit_reached().is_some() {
                return Ok(false);
            }
        }
    }

    /// Begins the time limits anew.
    pub fn allow(&mut self, allowance: Allowance) {
        self.usage = Usage { peak_bytes: self.usage.peak_bytes, ..Usage::default() };
        (self.allowance, self.cpu_before, self.started) = (allowance, None, Instant::now());
        (self.sampled, self.awaiting_input) = (self.started, Duration::ZERO);
    }

    /// Gives the program the rest of its input, and waits for its end.
    pub fn finish(mut self, mut input: &[u8]) -> io::Result<Ended> {
        self.limit_cpu_without_us();
        let (mut pause, spared_until) = (Duration::from_micros(20), Instant::now() + STALL / 4);
        let is_spared = self.stopped.is_some();
        let exit = loop {
            if let Some(exit) = self.exit.take() {
                break exit;
            }
            let is_due =
                if is_spared { Instant::now() > spared_until } else { self.limit_reached().is_some() };
            if is_due {
                self.stopped = self.stopped.take().or_else(|| self.limit_reached());
                self.tree.kill();
                // The leader may have moved to another group.
                self.process.kill()?;
            }
            self.pipes.write(&mut input);
            if input.is_empty() {
                self.pipes.close_input();
            }
            if self.pipes.wait(!input.is_empty(), TICK)? == Readiness::Closed {
                // With its pipes closed, a process is nearly always about to exit.
                std::thread::sleep(pause);
                pause = TICK.min(2 * pause);
            }
            self.pipes.read()?;
            self.exit = self.process.try_wait4()?;
            if self.exit.is_none() && self.sampled.elapsed() >= TICK {
                self.sample();
            }
        };
        self.usage.wall = self.started.elapsed();
        self.conclude(&exit)
    }

    /// Has the system end the program a little after its limit, should we be killed outright.
    fn limit_cpu_without_us(&self) {
        #[cfg(target_os = "linux")]
        if let Some(before) = self.cpu_before.filter(|_| self.exit.is_none()) {
            let seconds = Some((before + self.allowance.cpu).as_secs() + 2);
            let limit = unix::Rlimit { current: seconds, maximum: seconds };
            let _ = unix::prlimit(Some(unix::Pid::from_child(&self.process)), unix::Resource::Cpu, limit);
        }
    }

    pub fn sample(&mut self) {
        let gap = std::mem::replace(&mut self.sampled, Instant::now()).elapsed().min(LONGEST_TICK);
        let sample = self.tree.sample(self.program.memory_limit);
        self.add_cpu(sample.cpu);
        self.usage.peak_bytes = self.usage.peak_bytes.max(sample.bytes);
        self.usage.asleep += if sample.is_awake { Duration::ZERO } else { gap };
        self.awaiting_input = if sample.reads_pipe { self.awaiting_input + gap } else { Duration::ZERO };
    }

    fn add_cpu(&mut self, since_spawn: Duration) {
        let before = *self.cpu_before.get_or_insert(since_spawn);
        self.usage.cpu = self.usage.cpu.max(since_spawn.saturating_sub(before));
    }

    fn limit_reached(&self) -> Option<End> {
        let limits = [
            (self.program.stop.is_raised(), End::Limit(Limit::Interrupted)),
            (self.pipes.output.len() > MOST_OUTPUT, End::Flood),
            (self.usage.peak_bytes > self.program.memory_limit, End::Limit(Limit::Memory)),
            (
                self.usage.cpu > self.allowance.cpu || self.usage.asleep > self.allowance.sleep,
                End::Limit(Limit::Time),
            ),
        ];
        limits.into_iter().find_map(|(is_reached, end)| is_reached.then_some(end))
    }

    fn conclude(mut self, exit: &ResUse) -> io::Result<Ended> {
        let stopped = self.stopped.take();
        let left_children = stopped.is_none() && !self.tree.ends();
        self.pipes.read()?;
        self.add_cpu(exit.rusage.utime + exit.rusage.stime + self.tree.orphans_cpu);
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
