//! The ways to have instances attempted.

mod batches;
mod in_process;
mod lines;

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
pub use batches::Batches;
pub use in_process::InProcess;
pub use lines::Dialogues;

use crate::check::Attempt;
use crate::program::Usage;
use crate::puzzle::Instance;
use crate::sync::lock;

/// All threads of the pool call one runner, which keeps a solver or a process for each.
pub trait Runner: Send + Sync {
    fn admits(&self, instance: Instance) -> bool;

    /// Which instances it admits, in words.
    fn scope(&self) -> String;

    /// How many instances share one measurement of time.
    fn batch(&self) -> usize {
        1
    }

    /// For an outside program, its format and its command.
    fn program(&self) -> Option<String> {
        None
    }

    /// Whether this thread's solver has yet to do what it does only on first use. One that might remember
    /// the `next` instance is let go first.
    fn needs_set_up(&self, next: Instance) -> bool;

    /// Solves instances that are made up, for at most about `time`.
    fn practise(&self, instances: &[Instance], time: Duration) -> Result<()> {
        self.attempt(instances, time).map(drop)
    }

    /// Attempts and times the first batch of `instances`, and may go on with more until `time` is up.
    /// An attempt that an order to stop cuts short is left out.
    fn attempt(&self, instances: &[Instance], time: Duration) -> Result<Work>;
}

#[derive(Default)]
pub struct Work {
    pub attempts: Vec<Attempt>,
    pub usage: Usage,
}

/// A value for each thread of the pool.
pub struct PerThread<T>(Vec<Mutex<T>>);

impl<T> PerThread<T> {
    pub fn new(make: impl Fn() -> T) -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Mutex::new(make())).collect())
    }

    pub fn get(&self) -> MutexGuard<'_, T> {
        lock(&self.0[rayon::current_thread_index().unwrap_or(0)])
    }

    pub fn iter(&self) -> impl Iterator<Item = MutexGuard<'_, T>> {
        self.0.iter().map(lock)
    }
}
