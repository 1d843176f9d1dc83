//! One process of a program, held to its limits. Only a limit or its own exit ends it, or a stall that is certain.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::Program;
use super::platform::{self, Exit, Process, Readiness, Streams};
use crate::check::{Outcome, Verdict};
use crate::dataset::printable;
use crate::runner::Usage;
use crate::search::Limit;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(5);
/// Waking from sleep takes longer than a quick answer does, so we stay awake for this long after a question.
const AWAKE: Duration = Duration::from_micros(200);
/// A longer gap between two samples means that it was we who slept.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// A signal to a whole job may reach a program this much sooner than it reaches us.
const SIGNAL_DELAY: Duration = Duration::from_millis(400);
/// A program that prints more than this is stopped.
const MOST_OUTPUT: usize = 16 << 20;
/// How much of the end of stderr is kept.
const STDERR_KEPT: usize = 4096;

/// How long a program may compute, and how long it may sleep.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    pub cpu: Duration,
    pub sleep: Duration,
}

impl Allowance {
    pub fn usual(program: &Program) -> Self {
        Self { cpu: program.time_limit, sleep: 2 * program.time_limit }
    }

    pub fn plus(self, more: Self) -> Self {
        Self { cpu: self.cpu + more.cpu, sleep: self.sleep + more.sleep }
    }

    pub fn for_set_up(program: &Program) -> Self {
        let Self { cpu, sleep } = Self::usual(program);
        Self { cpu: (10 * cpu).max(Duration::from_secs(10)), sleep: sleep.max(Duration::from_secs(5)) }
    }
}

/// Why a process can be asked nothing more.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Success,
    /// With the signal or the exit status, in words.
    Crash(String),
    Limit(Limit),
    Flood,
    /// It waits for more input, though it has a question to answer.
    Stalled,
}

impl End {
    /// What stands in for an answer that it did not give.
    pub fn outcome(&self) -> Outcome {
        let no_answer = |detail: &str| Outcome::fault(Verdict::NoAnswer, detail);
        match self {
            Self::Success => no_answer("ended without an answer"),
            Self::Crash(cause) => no_answer(&format!("crash: {cause}")),
            Self::Stalled => no_answer("waited for more input without an answer"),
            &Self::Limit(limit) => Outcome::Limit(limit),
            Self::Flood => Outcome::fault(
                Verdict::ExtraOutput,
                format!("output limit: more than {} MiB", MOST_OUTPUT >> 20),
            ),
        }
    }
}

/// A program is missing or not executable, as opposed to the system having no room for it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotStart(String);

/// The process is killed, with all that it has started, when this is dropped.
pub struct Supervisor {
    program: Program,
    process: Process,
    /// What it has printed, less what the caller has taken out.
    pub streams: Streams,
    allowance: Allowance,
    /// When the allowance began, and its CPU time then. Finding that out takes too long for a quick answer, so
    /// the first sample stands in for it.
    started: Instant,
    cpu_before: Option<Duration>,
    /// When the limits were last looked at, and when it was last really sampled.
    ticked: Instant,
    sampled: Instant,
    /// Since the allowance began, but for the peak of memory.
    pub usage: Usage,
}

impl Supervisor {
    /// Starts a process with the usual allowance.
    pub fn start(program: &Program) -> Result<Self> {
        let started = Instant::now();
        Ok(Self {
            process: Process::spawn(&program.command).map_err(|error| cannot_start(program, &error))?,
            program: program.clone(),
            streams: Streams::default(),
            allowance: Allowance::usual(program),
            started,
            cpu_before: Some(Duration::ZERO),
            ticked: started,
            sampled: started,
            usage: Usage::default(),
        })
    }

    /// Begins the time limits anew.
    pub fn allow(&mut self, allowance: Allowance) {
        self.usage = Usage { peak_bytes: self.usage.peak_bytes, ..Usage::default() };
        (self.allowance, self.cpu_before, self.started) = (allowance, None, Instant::now());
        self.ticked = self.started;
    }

    /// Gives it some input, and waits until `is_answered` says so of its stdout. Returns why not, if it does not
    /// come to that within the limits.
    pub fn ask(&mut self, input: &[u8], is_answered: impl FnMut(&[u8]) -> bool) -> Result<Option<End>> {
        self.watch(input, false, is_answered)
    }

    /// Gives it the rest of its input, and waits for its end.
    pub fn finish(&mut self, input: &[u8]) -> Result<End> {
        Ok(self.watch(input, true, |_| false)?.expect("nothing but an end is waited for"))
    }

    pub fn has_unread_input(&self) -> bool {
        self.process.has_unread_input()
    }

    /// Once it has exited: whether something that it started is still running after this long.
    pub fn leaves_children(&mut self, patience: Duration) -> Result<bool> {
        let started = Instant::now();
        while self.process.has_children() {
            self.check_not_stopped()?;
            if started.elapsed() >= patience {
                return Ok(true);
            }
            // A child that cannot write to its pipes would never end.
            self.read()?;
            self.streams.stdout.truncate(MOST_OUTPUT);
            std::thread::sleep(TICK / 5);
        }
        Ok(false)
    }

    fn watch(
        &mut self,
        mut input: &[u8],
        is_last_input: bool,
        mut is_answered: impl FnMut(&[u8]) -> bool,
    ) -> Result<Option<End>> {
        let (mut pause, mut was_stalled) = (Duration::from_micros(20), false);
        let end = loop {
            self.process.write(&mut input);
            if is_last_input && input.is_empty() {
                self.process.close_input();
            }
            let is_early = !is_last_input && self.usage.wall < AWAKE;
            if is_early {
                std::thread::yield_now();
            }
            let readiness =
                self.process.wait(!input.is_empty(), if is_early { Duration::ZERO } else { TICK })?;
            let is_tick = self.ticked.elapsed() >= TICK;
            let exit = if is_tick || readiness == Readiness::Closed { self.process.exit()? } else { None };
            self.usage.wall = self.started.elapsed();
            if readiness == Readiness::Ready || exit.is_some() {
                self.read()?;
            }

            if is_answered(&self.streams.stdout) {
                // Memory is touched at a few megabytes a millisecond, so only many quick answers can use much.
                if self.usage.wall >= TICK / 5 || self.sampled.elapsed() >= 4 * TICK {
                    self.sample();
                }
                break self.limit_reached();
            } else if let Some(exit) = exit {
                break Some(self.end_by(exit));
            }
            if is_tick {
                // Two ticks in a row, so that what it printed just before it began to wait has been read.
                let is_stalled = !self.sample() && input.is_empty() && self.process.is_stalled();
                if is_stalled && was_stalled {
                    break Some(End::Stalled);
                }
                was_stalled = is_stalled;
            }
            if let Some(end) = self.limit_reached() {
                break Some(end);
            } else if readiness == Readiness::Closed {
                // With its pipes closed, a process is nearly always about to exit.
                std::thread::sleep(pause);
                pause = TICK.min(2 * pause);
            }
        };
        self.streams.stdout.truncate(MOST_OUTPUT);
        // The signal that stops us may have hit it too, so whatever it did is not its fault.
        self.check_not_stopped().map(|()| end)
    }

    fn check_not_stopped(&self) -> Result<()> {
        ensure!(!self.program.stop.is_raised(), Limit::Interrupted);
        Ok(())
    }

    fn read(&mut self) -> io::Result<()> {
        self.process.read(&mut self.streams)?;
        let stderr = &mut self.streams.stderr;
        stderr.drain(..stderr.len().saturating_sub(STDERR_KEPT));
        Ok(())
    }

    /// Brings the usage up to date, and returns whether it was seen to be awake. Without a sample its CPU time
    /// is unknown, and all its time counts as sleep, so that the wall clock limits it.
    fn sample(&mut self) -> bool {
        self.sampled = Instant::now();
        let gap = (self.sampled - std::mem::replace(&mut self.ticked, self.sampled)).min(LONGEST_TICK);
        let sample = self.process.sample();
        if let Some(sample) = &sample {
            self.cpu_before.get_or_insert(sample.cpu);
            self.add_usage(sample.cpu, sample.peak_bytes);
        }
        let is_awake = sample.is_some_and(|sample| sample.is_awake);
        if !is_awake {
            self.usage.asleep += gap;
        }
        is_awake
    }

    /// Looks at its memory, which quick answers leave no time for.
    pub fn peak_bytes(&mut self) -> Option<u64> {
        self.sample();
        self.usage.peak_bytes
    }

    fn add_usage(&mut self, cpu_since_start: Duration, peak_bytes: Option<u64>) {
        if let Some(before) = self.cpu_before {
            self.usage.cpu = self.usage.cpu.max(cpu_since_start.saturating_sub(before));
        }
        self.usage.peak_bytes = self.usage.peak_bytes.max(peak_bytes);
    }

    fn limit_reached(&self) -> Option<End> {
        let Usage { cpu, asleep, peak_bytes, .. } = self.usage;
        if self.program.stop.is_raised() {
            Some(End::Limit(Limit::Interrupted))
        } else if self.streams.stdout.len() > MOST_OUTPUT {
            Some(End::Flood)
        } else if peak_bytes > Some(self.program.memory_limit) {
            Some(End::Limit(Limit::Memory))
        } else if cpu > self.allowance.cpu || asleep > self.allowance.sleep {
            Some(End::Limit(Limit::Time))
        } else {
            None
        }
    }

    fn end_by(&mut self, exit: Exit) -> End {
        self.add_usage(exit.cpu, exit.peak_bytes);
        let signalled = Instant::now();
        while exit.was_told_to_end && !self.program.stop.is_raised() && signalled.elapsed() < SIGNAL_DELAY {
            std::thread::sleep(TICK);
        }
        self.limit_reached().unwrap_or(exit.failure.map_or(End::Success, End::Crash))
    }
}

fn cannot_start(program: &Program, error: &io::Error) -> anyhow::Error {
    let message = format!("cannot start `{}`: {error}", printable(&program.command[0].to_string_lossy()));
    let is_its_fault = matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::PermissionDenied
            | ErrorKind::InvalidFilename
    );
    if is_its_fault || platform::is_not_executable(error) {
        CannotStart(message).into()
    } else {
        anyhow!(message)
    }
}
