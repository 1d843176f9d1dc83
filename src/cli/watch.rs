//! Showing how far long searches have got.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::console::Console;
use crate::search::Budget;
use crate::units::count;

const TICK: Duration = Duration::from_millis(200);
const LONG: Duration = Duration::from_secs(3);

/// Such as `bound 62, 1,500,000 boards expanded`.
pub fn status(bound: Option<usize>, expanded: u64) -> String {
    match bound {
        Some(bound) => format!("bound {bound}, {} boards expanded", count(expanded)),
        None => format!("{} boards expanded", count(expanded)),
    }
}

/// Does `work` with the budget's gauge on show. `advice` is asked for, and printed, once that has taken long.
pub fn watch<T>(
    budget: &Budget,
    console: &Console,
    advice: impl FnOnce() -> Option<String> + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    let show = move || {
        let (started, mut advice, mut due, mut shown) = (Instant::now(), Some(advice), LONG, 0);
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let expanded = budget.gauge.expanded();
            if expanded == shown {
                continue;
            }
            shown = expanded;
            let status = status(budget.gauge.bound(), expanded);
            let is_seen = console.detail(&status);
            if started.elapsed() > due {
                // A log gets a line whenever the time has doubled.
                due = 2 * started.elapsed();
                if !is_seen {
                    console.note(&format!("still searching: {status}"));
                }
                if let Some(text) = advice.take().and_then(|advice| advice()) {
                    console.note(&text);
                }
            }
        }
    };
    std::thread::scope(|scope| {
        // Dropping this ends the other thread, even if the work panics.
        let _working = working;
        scope.spawn(show);
        work()
    })
}
