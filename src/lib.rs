//! Benchmark, cross-check and judge sliding-tile puzzle solvers.
//!
//! To solve a board, call [`solve`]:
//!
//! ```
//! use tilebench::{Answer, NamedGoal};
//!
//! let instance = NamedGoal::BlankLast.instance_from("12X/453/786".parse()?);
//! assert_eq!(tilebench::solve(instance)?, Answer::Path("dd".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To choose the algorithm, limit it or cancel it, make a [`Session`].
//!
//! To test an idea of your own, implement [`Solver`], or just a [`Heuristic`] for the built-in searches,
//! add it to the [`Registry`], and call [`main`]. Your program then has the whole command line, with your algorithm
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
//! [`main`] needs the default feature `cli`. Without it, the crate has no command line and no reports.

#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        unfulfilled_lint_expectations,
        reason = "much is there for the command line"
    )
)]

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
mod dataset;
mod disk;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "cli")]
#[cfg_attr(not(unix), allow(dead_code, reason = "no process is ever started there"))]
mod program;
mod progress;
mod puzzle;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod runner;
mod search;
mod solve;
#[cfg(feature = "cli")]
mod store;
mod sync;
mod units;

/// What the functions that you hand to tilebench return. `?` turns any error into its error.
pub use anyhow::Result;
#[cfg(feature = "cli")]
pub use cli::main;
pub use dataset::{Workload, workloads};
pub use puzzle::{
    Answer, Board, BoardError, Instance, Move, NamedGoal, NotAMove, NotAPromise, Path, Promise, Size,
    SizeError,
};
pub use search::heuristic::pattern::PatternDatabases;
pub use search::heuristic::{Heuristic, Incremental, LinearConflicts, Manhattan, Misplaced, Slide};
pub use search::{Algorithm, Counters, Limit, Meter, Options, Registry, Session, Solver};
pub use solve::solve;

#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(missing_docs, clippy::missing_errors_doc)]
pub mod internals;
