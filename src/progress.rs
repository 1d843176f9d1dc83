//! How long work tells its caller how far it is, without printing.

pub trait Progress: Send + Sync {
    /// Begins a task of `total` steps, which ends the one before.
    fn begin(&self, task: &str, total: u64);
    fn advance(&self, steps: u64);
}

pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _task: &str, _total: u64) {}
    fn advance(&self, _steps: u64) {}
}
