//! The clock, and what is seen of the machine while it runs.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

use crate::dataset::Random;
use crate::program::Usage;
use crate::store::Conditions;

/// What reading the clock adds to a time.
static CLOCK_COST: LazyLock<Duration> = LazyLock::new(|| {
    const READINGS: u32 = 200;
    let sample = |_| (0..READINGS).map(|_| Instant::now().elapsed()).sum::<Duration>() / READINGS;
    (0..9).map(sample).min().unwrap_or_default()
});

/// Times some work on its own. Only the clock's cost is taken off.
#[inline]
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let cost = *CLOCK_COST;
    let started = Instant::now();
    let result = work();
    (result, started.elapsed().saturating_sub(cost).max(Duration::from_nanos(1)))
}

/// The CPU time of this thread so far.
pub fn thread_cpu() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(unix))]
    None
}

/// Times a fixed workload. It shares no code with the solvers, so that a change to them cannot change it.
#[inline(never)]
pub fn calibrate() -> Duration {
    let (mut random, mut cells) = (Random::new(0, 0), [0u32; 1024]);
    time(|| (0..64).for_each(|_| random.shuffle(std::hint::black_box(&mut cells)))).1
}

/// What was seen during a run, apart from the attempts.
pub struct Observations {
    /// By entrant: its longest set-up on any thread, and the most that any of its turns used.
    pub set_ups: Vec<Duration>,
    pub usages: Vec<Usage>,
    calibrations: Histogram<u64>,
    wall: Duration,
    /// The part of that in which solvers waited for a processor.
    waited: Duration,
}

impl Observations {
    pub(super) fn new(entrants: usize) -> Self {
        Self {
            set_ups: vec![Duration::ZERO; entrants],
            usages: vec![Usage::default(); entrants],
            calibrations: Histogram::new(3).expect("three figures are allowed"),
            wall: Duration::ZERO,
            waited: Duration::ZERO,
        }
    }

    pub(super) fn add_turn(&mut self, entrant: usize, set_up: Duration, usage: Usage) {
        self.set_ups[entrant] = self.set_ups[entrant].max(set_up);
        self.usages[entrant] = self.usages[entrant].max(usage);
        self.wall += usage.wall;
        self.waited += usage.wall.saturating_sub(usage.cpu + usage.asleep);
    }

    pub(super) fn add_calibration(&mut self, time: Duration) {
        self.calibrations += time.as_nanos() as u64;
    }

    pub fn conditions(&self) -> Conditions {
        let is_measured = thread_cpu().is_some() && !self.wall.is_zero();
        Conditions {
            timer_ns: CLOCK_COST.as_nanos() as u64,
            calibration_ns: (!self.calibrations.is_empty()).then(|| self.calibrations.value_at_quantile(0.5)),
            cpu_share: is_measured.then(|| 1.0 - self.waited.div_duration_f64(self.wall)),
        }
    }
}
