//! Benchmark, cross-check and judge sliding-tile puzzle solvers.
//!
//! Implement [`Solver`], or just a [`Heuristic`] for the built-in searches, add it to the
//! [`Registry`], and call [`main`]. Your program then has the whole command line, with your algorithm
//! in every run, cross-check and proof:
//!
//! ```no_run
//! use tilebench::{Algorithm, Board, Heuristic, Registry};
//!
//! struct Blind;
//!
//! impl Heuristic for Blind {
//!     const CONSISTENT: bool = true;
//!
//!     fn new(_goal: Board) -> Self {
//!         Self
//!     }
//!
//!     fn estimate(&self, _board: Board) -> u8 {
//!         0
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     tilebench::main(Registry::builtin().with(Algorithm::astar::<Blind>("astar-blind")))
//! }
//! ```
//!
//! To call an algorithm yourself, as a benchmark does, make a [`Session`]:
//!
//! ```
//! use tilebench::{Answer, Instance, Registry};
//!
//! let instance = Instance::new("564178X23".parse()?, "7568X4123".parse()?)?;
//! let mut session = Registry::builtin().get("astar")?.session(&[instance])?;
//! assert_eq!(session.solve(instance)?, Answer::Path("urrulldr".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod cli;
mod dataset;
mod disk;
mod jobs;
#[cfg_attr(not(unix), allow(dead_code, reason = "no process is ever started there"))]
mod program;
mod progress;
mod puzzle;
mod report;
mod run;
mod search;
mod store;
mod sync;
mod units;

/// What the functions that you hand to tilebench return. `?` turns any error into its error.
pub use anyhow::Result;
pub use cli::main;
pub use dataset::{Workload, workloads};
pub use puzzle::{
    Answer, Board, BoardError, Instance, Move, NamedGoal, NotAMove, NotAPromise, Path, Promise, Size,
    SizeError,
};
pub use search::heuristic::pattern::PatternDatabases;
pub use search::heuristic::{Heuristic, Incremental, LinearConflicts, Manhattan, Misplaced, Slide};
pub use search::{Algorithm, Counters, Limit, Meter, Options, Registry, Session, Solver};

#[doc(hidden)]
#[allow(missing_docs, clippy::missing_errors_doc)]
pub mod internals;
