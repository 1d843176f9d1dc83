//! Locks that a solver's panic does not spoil.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is passed on where its thread is joined, so the other threads need not panic too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
