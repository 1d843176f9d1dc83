//! How well the machine behaved during a run, so that a comparison can tell a slower program from a
//! slower machine.

use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

use crate::dataset::Random;
use crate::store::Conditions;

/// A thread does the calibration workload at most this often, which costs about half a percent.
const CALIBRATION_INTERVAL: Duration = Duration::from_millis(20);

/// One thread's observations.
pub struct Monitor {
    calibrations: Histogram<u64>,
    calibrated: Option<Instant>,
    wall: Duration,
    cpu: Duration,
}

impl Monitor {
    pub fn new() -> Self {
        let calibrations = Histogram::new(3).expect("three figures are allowed");
        Self { calibrations, calibrated: None, wall: Duration::ZERO, cpu: Duration::ZERO }
    }

    pub fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        if self.calibrated.is_none_or(|latest| latest.elapsed() >= CALIBRATION_INTERVAL) {
            let started = Instant::now();
            calibration_workload();
            self.calibrations += started.elapsed().as_nanos() as u64;
            self.calibrated = Some(started);
        }
        let (cpu, wall) = (thread_time(), Instant::now());
        let result = work();
        self.wall += wall.elapsed();
        self.cpu += thread_time().saturating_sub(cpu);
        result
    }

    pub fn conditions<'a>(monitors: impl Iterator<Item = &'a Self>, timer: Duration) -> Conditions {
        let all = monitors.fold(Self::new(), |mut all, monitor| {
            all.calibrations += &monitor.calibrations;
            Self { wall: all.wall + monitor.wall, cpu: all.cpu + monitor.cpu, ..all }
        });
        Conditions {
            timer_ns: timer.as_nanos() as u64,
            calibration_ns: (!all.calibrations.is_empty()).then(|| all.calibrations.value_at_quantile(0.5)),
            cpu_share: (!all.cpu.is_zero()).then(|| all.cpu.div_duration_f64(all.wall).min(1.0)),
        }
    }
}

/// Shares no code with the solvers, so that a change to them cannot change it.
#[inline(never)]
fn calibration_workload() {
    let mut random = Random::new(0, 0);
    let mut cells = [0u32; 1024];
    for _ in 0..64 {
        random.shuffle(&mut cells);
        std::hint::black_box(&mut cells);
    }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
fn thread_time() -> Duration {
    Duration::ZERO
}
