//! The gate on time. It fails only what neither chance nor the machine can explain.

use std::fmt;

use super::change::Change;
use crate::dataset::Label;
use crate::store::Manifest;

/// An entrant that was timed for less than this may have met one bad moment.
const LEAST_TIME_NS: f64 = 2e6;
/// Two runs of one solver differ by about this much more than their intervals say: each has its own layout in memory.
const BETWEEN_RUNS: f64 = 1.03;
/// The same where whole processes are timed, much of which is the system's work of starting them.
const BETWEEN_PROCESSES: f64 = 1.15;
/// With too few measurements for an interval, chance may explain this factor, and this much time besides.
const UNMEASURED_FACTOR: f64 = 2.0;
const UNMEASURED_NS: f64 = 2e7;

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
    pub(super) fn new(change: &Change, runs: [&Manifest; 2], percent: f64) -> Self {
        let runs = runs.map(|run| run.origin(change.name.as_str()));
        Self { name: change.name.clone(), percent, gate: gate(change, runs, 1.0 + percent / 100.0) }
    }
}

fn gate(change: &Change, [old, new]: [&Manifest; 2], limit: f64) -> Gate {
    let machine = |run: &Manifest| (run.machine.cpu.clone(), run.threads, run.machine.debug_build);
    if machine(old) != machine(new) || !old.is_timed_like(new) {
        return Gate::CannotTell("the runs differ in processor, threads, build or format version");
    }
    if change.profiles.iter().flatten().any(|profile| profile.answers.is_some()) {
        return Gate::CannotTell("it is a file of answers, whose times were not measured");
    }
    let ([new_ns, old_ns], Some(ratio)) = (change.times.totals(), change.times.ratio()) else {
        return Gate::CannotTell("it solved no instance in both runs");
    };
    if new_ns.max(old_ns) < LEAST_TIME_NS {
        return Gate::CannotTell("it was timed for too short a while; use more instances");
    }
    let (low, high) = ratio.interval.unwrap_or((
        (new_ns - UNMEASURED_NS) / old_ns / UNMEASURED_FACTOR,
        (new_ns + UNMEASURED_NS) / old_ns * UNMEASURED_FACTOR,
    ));
    let by_process = change.profiles.iter().flatten().any(|profile| profile.format().is_some());
    let between_runs = if by_process { BETWEEN_PROCESSES } else { BETWEEN_RUNS };
    // The calibration workload need not slow down as a solver does, so it only ever widens the interval.
    let calibrations = old.conditions.calibration_ns.zip(new.conditions.calibration_ns);
    let drift = calibrations.map_or(1.0, |(old, new)| new as f64 / old as f64);
    let [old_share, new_share] = [old, new].map(|run| run.conditions.cpu_share.unwrap_or(1.0));
    let least = low / drift.max(1.0) * new_share / between_runs;
    let most = high / drift.min(1.0) / old_share * between_runs;
    if least > limit {
        Gate::Slower(least)
    } else if most <= limit {
        Gate::Within
    } else if ratio.interval.is_none() {
        Gate::CannotTell("it has too few instances, or too few processes; use more instances")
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
