//! The machine of a run and how well it behaved, so that a comparison can tell a slower program from a
//! slower machine.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use crate::dataset::Label;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: Label,
    pub cores: usize,
    pub os: Label,
    pub compiler: Label,
    pub debug_build: bool,
}

impl Machine {
    /// Those that this process may use.
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn this() -> Self {
        let cpu = System::new().ok().and_then(|mut system| {
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            Some(Label::new(system.cpus().first()?.brand()))
        });
        Self {
            cpu: cpu.unwrap_or_default(),
            cores: Self::cores(),
            os: Label::new(&format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)),
            compiler: Label::new(env!("TILEBENCH_COMPILER")),
            debug_build: cfg!(debug_assertions),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// One reading of the clock.
    pub timer_ns: u64,
    /// The median time of a fixed workload that was done between the solves.
    pub calibration_ns: Option<u64>,
    /// The part of the solves' time in which their threads had a processor.
    pub cpu_share: Option<f64>,
}

impl Conditions {
    /// Below this share of the processor, times are noticeably too long.
    pub fn is_busy(&self) -> bool {
        self.cpu_share.is_some_and(|share| share < 0.95)
    }

    /// The conditions of a run that was made in two parts: the worse of each.
    pub fn and(self, other: Self) -> Self {
        Self {
            timer_ns: self.timer_ns.max(other.timer_ns),
            calibration_ns: self.calibration_ns.max(other.calibration_ns),
            cpu_share: self.cpu_share.into_iter().chain(other.cpu_share).reduce(f64::min),
        }
    }
}
