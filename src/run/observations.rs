//! What is seen of the entrants and the machine during a run, apart from the attempts.

use std::time::Duration;

use hdrhistogram::Histogram;

use super::timing::{CLOCK_COST, time};
use crate::dataset::Random;
use crate::runner::Usage;
use crate::store::Conditions;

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

pub struct Observations {
    pub entrants: Vec<Costs>,
    calibrations: Histogram<u64>,
    wall: Duration,
    /// The part of that in which solvers waited for a processor.
    waited: Duration,
}

/// The most that an entrant needed on any thread.
#[derive(Clone, Default)]
pub struct Costs {
    pub set_up: Duration,
    pub peak_bytes: Option<u64>,
}

impl Observations {
    pub(super) fn new(entrants: usize) -> Self {
        Self {
            entrants: vec![Costs::default(); entrants],
            calibrations: Histogram::new(3).expect("three figures are allowed"),
            wall: Duration::ZERO,
            waited: Duration::ZERO,
        }
    }

    pub(super) fn add(&mut self, entrant: usize, set_up: Duration, usage: Usage) {
        let costs = &mut self.entrants[entrant];
        costs.set_up = costs.set_up.max(set_up);
        costs.peak_bytes = costs.peak_bytes.max(usage.peak_bytes);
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
