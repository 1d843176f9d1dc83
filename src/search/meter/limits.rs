//! What can end a solve before it has an answer.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Why a solve ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
// A whole word, or a `Result<Answer, Limit>` is copied in pieces that stall the processor.
#[repr(u64)]
// Checkpoints store a variant by its number, so a new one goes last.
pub enum Limit {
    /// It has expanded as many boards as it may.
    #[error("node limit")]
    Nodes,
    /// Its time is up.
    #[error("time limit")]
    Time,
    /// It needs more memory than it may have, or than the machine has.
    #[error("memory limit")]
    Memory,
    /// Somebody asked it to stop.
    #[error("interrupted")]
    Interrupted,
    /// The solver chose to stop, as a beam search does when it has no new board to try.
    #[error("gave up")]
    GaveUp,
    /// It has shown that every path is longer than was wanted. Only tilebench itself sets this limit.
    #[error("length limit")]
    Length,
    /// A [`Session`](crate::Session) could not get ready for the instance, and its
    /// [`set_up`](crate::Session::set_up) says why.
    #[error("failed set-up")]
    SetUp,
}

/// The limits on each solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub time_ns: Option<u64>,
    pub memory_bytes: Option<u64>,
    /// IDA* and A* end with [`Limit::Length`] once they know that the path is longer than this.
    #[serde(skip)]
    pub moves: Option<usize>,
}

impl Limits {
    pub fn time(&self) -> Option<Duration> {
        self.time_ns.map(Duration::from_nanos)
    }
}

/// Asks all work to end soon.
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    pub raised: Arc<AtomicBool>,
    cause: Arc<OnceLock<String>>,
}

impl StopFlag {
    /// One that is raised while `raised` is true.
    pub fn following(raised: Arc<AtomicBool>) -> Self {
        Self { raised, cause: Arc::default() }
    }

    pub fn is_raised(&self) -> bool {
        self.raised.load(Relaxed)
    }

    pub fn raise(&self, cause: String) {
        self.cause.get_or_init(|| cause);
        self.raised.store(true, Relaxed);
    }

    /// Why it was raised, unless a signal did that.
    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }
}
