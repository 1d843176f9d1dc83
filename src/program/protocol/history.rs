//! What a program's earlier processes have shown. It spares waiting for the same thing again, and blames nobody.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use crate::check::Outcome;
use crate::program::supervisor::Allowance;
use crate::puzzle::{Board, Size};
use crate::runner::Usage;
use crate::search::{Goals, Limit};
use crate::sync::lock;

/// A program that reaches a limit this often on a size, before any answer, is not asked that size again.
pub const MOST_LIMITS: usize = 4;
/// Set-up for a goal is tried this often in a row.
const MOST_SET_UPS: usize = 3;

/// For a process to exit in, once it has answered.
const EXIT: Allowance = Allowance { cpu: Duration::from_secs(5), sleep: Duration::from_secs(2) };
/// For its children to follow.
const CHILDREN_EXIT: Duration = Duration::from_secs(1);
/// For a program that has failed already.
pub const MOMENT: Allowance =
    Allowance { cpu: Duration::from_millis(250), sleep: Duration::from_millis(250) };

#[derive(Default)]
pub struct History {
    sizes: Mutex<HashMap<Size, SizeHistory>>,
    failed_set_ups: Mutex<HashMap<Goals, usize>>,
    /// The most that a set-up has taken, short of a limit.
    start_up: Mutex<Allowance>,
    /// The lines that it prints before it is asked anything, once that has been looked into.
    greeting: Mutex<Option<Vec<String>>>,
    /// Whether a process of it has been waited for in vain.
    lingers: AtomicBool,
}

/// How it has done on one size.
#[derive(Default)]
struct SizeHistory {
    has_answered: bool,
    limits: Vec<Limit>,
}

impl History {
    /// Notes the outcome of a question, or nothing for a reply that is not looked at.
    pub fn note(&self, size: Size, outcome: Option<&Outcome>) {
        let mut sizes = lock(&self.sizes);
        let record = sizes.entry(size).or_default();
        match outcome {
            Some(&Outcome::Limit(limit)) if limit != Limit::GaveUp && !record.has_answered => {
                record.limits.push(limit);
            }
            Some(Outcome::Fault(_)) => {}
            _ => record.has_answered = true,
        }
    }

    /// The limit that it keeps reaching, if it is not worth asking this size again.
    pub fn hopeless(&self, size: Size) -> Option<Limit> {
        let sizes = lock(&self.sizes);
        sizes.get(&size).filter(|record| !record.has_answered)?.limits.get(MOST_LIMITS - 1).copied()
    }

    /// A set-up that reaches a limit takes too long to be tried again.
    pub fn note_set_up(&self, goal: Board, failure: Option<&Outcome>) {
        let mut goals = lock(&self.failed_set_ups);
        let failures = goals.entry(Goals::of(goal)).or_default();
        *failures = match failure {
            None => 0,
            Some(Outcome::Limit(_)) => MOST_SET_UPS,
            Some(_) => *failures + 1,
        };
    }

    pub fn note_start_up(&self, usage: Usage) {
        let mut most = lock(&self.start_up);
        *most = Allowance { cpu: most.cpu.max(usage.cpu), sleep: most.sleep.max(usage.asleep) };
    }

    pub fn start_up(&self) -> Allowance {
        *lock(&self.start_up)
    }

    pub fn is_worth_setting_up(&self, goal: Board) -> bool {
        let failures = lock(&self.failed_set_ups).get(&Goals::of(goal)).copied().unwrap_or(0);
        failures < MOST_SET_UPS && self.hopeless(goal.size()).is_none()
    }

    pub fn greeting(&self) -> Vec<String> {
        lock(&self.greeting).clone().unwrap_or_default()
    }

    /// Has `listen` find the greeting unless that has been done, and returns whether it was done now.
    pub fn learn_greeting(&self, listen: impl FnOnce() -> Result<Vec<String>>) -> Result<bool> {
        let mut greeting = lock(&self.greeting);
        let is_unknown = greeting.is_none();
        if is_unknown {
            *greeting = Some(listen()?);
        }
        Ok(is_unknown)
    }

    pub fn lingers(&self) -> bool {
        self.lingers.load(Relaxed)
    }

    pub fn note_lingering(&self) {
        self.lingers.store(true, Relaxed);
    }

    pub fn time_to_exit(&self) -> Allowance {
        if self.lingers() { MOMENT } else { EXIT }
    }

    pub fn time_for_children(&self) -> Duration {
        if self.lingers() { MOMENT.sleep } else { CHILDREN_EXIT }
    }
}
