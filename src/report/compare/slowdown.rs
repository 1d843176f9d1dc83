//! The gate on time. It fails only what neither chance nor the machine can explain.

use std::fmt;

use crate::dataset::Label;
use crate::report::stats::paired::{Ratio, Times};
use crate::store::Manifest;

/// An algorithm that was timed for less than this may have met one bad moment.
const LEAST_TIME_NS: f64 = 2e6;
/// Two runs of one program differ by about this much more than their intervals say: each has its own layout in memory.
const BETWEEN_RUNS: f64 = 1.03;

pub struct Slowdown {
    name: Label,
    percent: f64,
    pub gate: Gate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    Within,
    /// Slower by at least this factor.
    Slower(f64),
    CannotTell(&'static str),
}

impl Slowdown {
    pub(super) fn judge(name: &Label, runs: [&Manifest; 2], times: &[Times; 2], percent: f64) -> Self {
        Self { name: name.clone(), percent, gate: gate(runs, times, 1.0 + percent / 100.0) }
    }
}

fn gate([old, new]: [&Manifest; 2], [old_times, new_times]: &[Times; 2], limit: f64) -> Gate {
    if (&old.machine.cpu, old.threads, old.machine.debug_build)
        != (&new.machine.cpu, new.threads, new.machine.debug_build)
    {
        return Gate::CannotTell("the runs differ in processor, threads or build");
    }
    let Some(Ratio { interval: Some((low, high)), .. }) = new_times.over(old_times) else {
        return Gate::CannotTell("there are too few instances");
    };
    if new_times.total().max(old_times.total()) < LEAST_TIME_NS {
        return Gate::CannotTell("it was timed for too short a while; use more instances");
    }
    // The calibration workload need not slow down as a solver does, so it only ever widens the interval.
    let calibrations = old.conditions.calibration_ns.zip(new.conditions.calibration_ns);
    let drift = calibrations.map_or(1.0, |(old, new)| new as f64 / old as f64);
    let [old_share, new_share] = [old, new].map(|run| run.conditions.cpu_share.unwrap_or(1.0));
    let least = low / drift.max(1.0) * new_share / BETWEEN_RUNS;
    let most = high / drift.min(1.0) / old_share * BETWEEN_RUNS;
    if least > limit {
        Gate::Slower(least)
    } else if most <= limit {
        Gate::Within
    } else if old.conditions.is_busy() || new.conditions.is_busy() || drift.ln().abs() > BETWEEN_RUNS.ln() {
        Gate::CannotTell("the machine was busy, or changed its speed; run again when it is quiet")
    } else {
        Gate::CannotTell("it is too close to the limit; use more instances or repeats")
    }
}

impl fmt::Display for Slowdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, percent, gate } = self;
        match gate {
            Gate::Within => write!(f, "{name} is not more than {percent}% slower"),
            Gate::Slower(least) => write!(
                f,
                "{name} is at least {:.0}% slower, and the limit is {percent}%",
                100.0 * (least - 1.0)
            ),
            Gate::CannotTell(reason) => {
                write!(f, "cannot tell whether {name} is more than {percent}% slower: {reason}")
            }
        }
    }
}
