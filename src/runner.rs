//! What it takes to have instances attempted, whether by an algorithm or by an outside program.

use std::time::Duration;

use anyhow::Result;

use crate::check::{Attempt, Incident};
use crate::puzzle::{Board, Instance};

/// One entrant at work on one thread. A method fails with `Limit::Interrupted` if all work is to stop.
pub trait Runner {
    /// Whether it should solve an easy instance with this goal before it is timed on one.
    fn needs_set_up(&self, goal: Board) -> bool;

    /// Whether its process may remember the answer, and so should be ended before it is timed on this instance.
    fn remembers(&self, _instance: Instance) -> bool {
        false
    }

    /// Attempts one batch of instances. The attempts are added to `work` if their answers count.
    fn attempt(&mut self, batch: &[Instance], purpose: Purpose, work: &mut Work) -> Result<()>;

    /// Ends the process that it has kept running, if there is one.
    fn end(&mut self, _work: &mut Work) -> Result<()> {
        Ok(())
    }
}

/// Why an instance is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// An easy instance, in which a solver may start up and build its tables.
    SetUp,
    /// A made-up instance that fills the caches.
    WarmUp,
    /// Its answer and its time count.
    Timed,
    /// Only its answer counts, so it needs no set-up before it.
    Checked,
}

impl Purpose {
    /// Whether the answer is thrown away.
    pub fn is_practice(self) -> bool {
        matches!(self, Self::SetUp | Self::WarmUp)
    }
}

/// What has come of some calls of a runner.
#[derive(Default)]
pub struct Work {
    pub attempts: Vec<Attempt>,
    pub incidents: Vec<Incident>,
    /// What a program used for the attempts together, and the most of each figure for one case or process.
    pub total: Usage,
    pub most: Usage,
    /// All that a program printed on stdout.
    pub output: Vec<u8>,
}

impl Work {
    pub fn add_usage(&mut self, usage: Usage) {
        self.total = self.total.then(usage.with_unseen_as_sleep());
        self.most = self.most.max(usage);
    }

    pub fn add_peak(&mut self, peak_bytes: Option<u64>) {
        self.add_usage(Usage { peak_bytes, ..Usage::default() });
    }
}

/// What some work cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    /// The time in which it had no use for a processor.
    pub asleep: Duration,
    /// Nothing if its memory was never seen.
    pub peak_bytes: Option<u64>,
}

impl Usage {
    /// Together with that of some later work.
    fn then(self, later: Self) -> Self {
        Self {
            wall: self.wall + later.wall,
            cpu: self.cpu + later.cpu,
            asleep: self.asleep + later.asleep,
            peak_bytes: self.peak_bytes.max(later.peak_bytes),
        }
    }

    /// Samples miss a few milliseconds of a process. This counts them as sleep, and not as a sign of a busy machine.
    fn with_unseen_as_sleep(self) -> Self {
        let unaccounted = self.wall.saturating_sub(self.cpu + self.asleep);
        Self { asleep: self.asleep + unaccounted.min(Duration::from_millis(20)), ..self }
    }

    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        Self {
            wall: self.wall.max(other.wall),
            cpu: self.cpu.max(other.cpu),
            asleep: self.asleep.max(other.asleep),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}
