//! Ending a command whose solver has not come back long after its time limit.
//!
//! A limit reaches a solver only through the meter, and a thread cannot be killed.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::puzzle::Instance;
use crate::search::{Budget, Session};
use crate::sync::lock;

const TICK: Duration = Duration::from_millis(100);

pub struct Watchdog {
    limit: Option<Duration>,
    solves: Arc<Solves>,
}

/// The solve in hand on each thread of the pool.
struct Solves(Vec<Mutex<Option<Solve>>>);

impl Solves {
    fn new() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect())
    }

    fn own(&self) -> MutexGuard<'_, Option<Solve>> {
        lock(&self.0[rayon::current_thread_index().unwrap_or(0)])
    }
}

struct Solve {
    instance: Instance,
    /// Counted down by ticks, so that the time in which the whole process is suspended does not count.
    patience: Duration,
}

/// A solve is watched for as long as this lives.
pub struct Watch<'a>(&'a Solves);

impl Watchdog {
    /// Without a time limit, it watches nothing.
    pub fn new(name: &str, budget: &Budget) -> Self {
        let watchdog = Self { limit: budget.limits.time(), solves: Arc::new(Solves::new()) };
        let (name, stop, solves) = (name.to_owned(), budget.stop.clone(), Arc::downgrade(&watchdog.solves));
        let patrol = move || {
            while let Some(solves) = solves.upgrade() {
                for mut solve in solves.0.iter().map(lock) {
                    let Some(Solve { instance, patience }) = solve.as_mut() else { continue };
                    *patience = patience.saturating_sub(TICK);
                    if patience.is_zero() {
                        return stop.raise(format!(
                            "{name} is still at {instance}, long after the time limit, and cannot be stopped: \
                             a solver must call meter.expand(successors)? as it searches"
                        ));
                    }
                }
                std::thread::sleep(TICK);
            }
        };
        if watchdog.limit.is_some() {
            std::thread::spawn(patrol);
        }
        watchdog
    }

    #[inline]
    pub fn watch(&self, instance: Instance, session: &Session) -> Option<Watch<'_>> {
        let limit = self.limit?;
        // A new solver may be building its tables.
        let patience = if session.is_warm() {
            limit + limit / 2 + Duration::from_secs(4)
        } else {
            (4 * limit).max(Duration::from_secs(15))
        };
        *self.solves.own() = Some(Solve { instance, patience });
        Some(Watch(&self.solves))
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        *self.0.own() = None;
    }
}
