//! A solver's panic becomes a row, and is not printed a million times.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Result, anyhow};

use crate::dataset::printable;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

/// Runs `work`, and returns its panic's message and place instead of printing them.
#[inline]
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(
            move |info| if CATCHING.get() { MESSAGE.set(info.to_string()) } else { usual(info) },
        ));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|_| match MESSAGE.take().replacen('\n', " ", 1) {
        // It happened on another thread, which has printed it.
        message if message.is_empty() => "panicked".to_owned(),
        message => printable(&message).into_owned(),
    })
}

pub fn in_setup<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch(work).map_err(|message| anyhow!("the set-up of {name} {message}"))?
}
