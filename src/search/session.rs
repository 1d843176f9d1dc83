//! An algorithm with its tables built, and at work on one thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};

use super::goals::Goals;
use super::meter::{Budget, Counters, Limit, Limits, Meter, StopFlag};
use super::solver::{MakeSolver, Solver};
use crate::puzzle::{Answer, Instance, Size};

/// An algorithm whose tables are built for some goals.
#[derive(Clone)]
pub struct Prepared {
    pub name: Arc<str>,
    pub(super) goals: Goals,
    pub(super) make: MakeSolver,
}

impl Prepared {
    pub fn size(&self) -> Size {
        self.goals.size()
    }

    /// A session for just those goals.
    pub fn session(&self, budget: Arc<Budget>) -> Session {
        Session { workers: vec![Worker::new(self.clone(), &budget)], prepare: None, budget }
    }
}

type Prepare = Box<dyn Fn(Goals) -> Result<Prepared> + Send>;

/// An algorithm at work on one thread. It keeps its tables and buffers from one solve to the next.
///
/// ```
/// use std::time::Duration;
/// use tilebench::{Answer, Limit, NamedGoal, Registry, Session};
///
/// let algorithm = Registry::builtin().resolve("astar:h=conflict")?;
/// let mut session = Session::new(&algorithm).with_node_limit(100).with_time_limit(Duration::from_secs(5));
///
/// let easy = NamedGoal::BlankLast.instance_from("12X453786".parse()?);
/// assert_eq!(session.solve(easy)?, Answer::Path("dd".parse()?));
///
/// let hard = NamedGoal::BlankLast.instance_from("8672543X1".parse()?);
/// assert_eq!(session.solve(hard), Err(Limit::Nodes));
/// assert_eq!(session.counters().expanded, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    /// Each has other goals. The one that was used last comes first.
    workers: Vec<Worker>,
    /// How to build the tables for a goal that no worker has.
    prepare: Option<Prepare>,
    budget: Arc<Budget>,
}

impl Session {
    /// The memory limit of a session that is given no other, in bytes.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 2 << 30;

    /// One that builds tables as it needs them.
    pub(super) fn preparing_by(prepare: Prepare) -> Self {
        let limits = Limits { memory_bytes: Some(Self::DEFAULT_MEMORY_LIMIT), ..Limits::default() };
        Self { workers: Vec::new(), prepare: Some(prepare), budget: Budget::new(limits, StopFlag::default()) }
    }

    /// Lets each solve expand at most this many boards.
    pub fn with_node_limit(self, boards: u64) -> Self {
        let limits = Limits { nodes: Some(boards), ..self.budget.limits };
        self.with_limits(limits)
    }

    /// Lets each solve search for at most this long. Building tables is not counted.
    pub fn with_time_limit(self, time: Duration) -> Self {
        let time_ns = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        let limits = Limits { time_ns: Some(time_ns), ..self.budget.limits };
        self.with_limits(limits)
    }

    /// Lets a search's own buffers take at most this many bytes. Tables are not counted.
    ///
    /// Whatever the limit, they get no more than three quarters of the memory that is available.
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        let limits = Limits { memory_bytes: Some(bytes), ..self.budget.limits };
        self.with_limits(limits)
    }

    /// Lets any thread cancel a solve: while `stop` is true, a search ends with [`Limit::Interrupted`].
    pub fn with_stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        let budget = Budget::new(self.budget.limits, StopFlag::following(stop));
        self.with_budget(budget)
    }

    fn with_limits(self, limits: Limits) -> Self {
        let budget = Budget::new(limits, self.budget.stop.clone());
        self.with_budget(budget)
    }

    fn with_budget(self, budget: Arc<Budget>) -> Self {
        let workers = self.workers.into_iter().map(|worker| Worker::new(worker.prepared, &budget)).collect();
        Self { workers, prepare: self.prepare, budget }
    }

    /// Solves an instance of any size and goal. Tables that it needs and the session lacks are built first.
    ///
    /// # Errors
    /// If a limit is reached, the solve is cancelled, the algorithm gives up, or [`set_up`](Self::set_up) fails.
    #[inline(always)]
    pub fn solve(&mut self, instance: Instance) -> Result<Answer, Limit> {
        if !self.workers.first().is_some_and(|worker| worker.takes(instance)) {
            // Or a set-up that fails would leave the last solve's counters and bound on show.
            self.workers.iter_mut().for_each(|worker| worker.meter.restart());
            self.set_up(instance).map_err(|_| Limit::SetUp)?;
        }
        self.workers[0].solve(instance)
    }

    /// Builds the tables that an instance needs, so that [`solve`](Self::solve) does not have to.
    ///
    /// # Errors
    /// If the algorithm does not work on its size, or a table cannot be built or stored.
    #[inline(never)]
    pub fn set_up(&mut self, instance: Instance) -> Result<()> {
        if let Some(place) = self.workers.iter().position(|worker| worker.takes(instance)) {
            self.workers.swap(0, place);
            return Ok(());
        }
        self.add_worker(Goals::of(instance.goal()))
    }

    pub(super) fn add_worker(&mut self, goals: Goals) -> Result<()> {
        let prepare = self.prepare.as_ref().context("the session was made for other goals")?;
        self.workers.insert(0, Worker::new(prepare(goals)?, &self.budget));
        Ok(())
    }

    /// The work of the last search.
    #[inline]
    pub fn counters(&self) -> Counters {
        self.workers.first().map_or(Counters::ZERO, |worker| worker.meter.counters())
    }

    /// The length that the last solve showed no path to be shorter than. IDA*, and A* with its default
    /// options, show one even if a limit stops them.
    pub fn lower_bound(&self) -> Option<usize> {
        self.workers.first()?.meter.bound()
    }

    /// Whether the solver has answered, and so has made whatever it makes on first use.
    pub(crate) fn is_warm(&self) -> bool {
        self.workers.iter().all(|worker| worker.is_warm)
    }

    /// Makes the solver, if there is none, so that no solve has to.
    #[inline]
    pub(crate) fn get_ready(&mut self) {
        for worker in &mut self.workers {
            worker.get_ready();
        }
    }
}

/// A solver for some goals, which is made anew whenever it cannot be kept.
struct Worker {
    prepared: Prepared,
    solver: Option<Box<dyn Solver>>,
    is_warm: bool,
    meter: Meter,
}

impl Worker {
    fn new(prepared: Prepared, budget: &Arc<Budget>) -> Self {
        Self { prepared, solver: None, is_warm: false, meter: Meter::new(budget.clone()) }
    }

    #[inline(always)]
    fn takes(&self, instance: Instance) -> bool {
        self.prepared.goals.contains(instance.goal())
    }

    #[inline]
    fn get_ready(&mut self) {
        if self.solver.is_none() {
            self.meter.memory.release_all();
            self.solver = Some((self.prepared.make)());
        }
    }

    #[inline(always)]
    fn solve(&mut self, instance: Instance) -> Result<Answer, Limit> {
        self.meter.restart();
        self.get_ready();
        // Taken out, so that a solver that panics or stops halfway is never used again.
        let mut solver = self.solver.take().expect("it was just made");
        self.is_warm = false;
        let answer = solver.solve(instance, &mut self.meter);
        if answer.is_ok() && self.meter.memory.may_keep() {
            self.is_warm = true;
            self.solver = Some(solver);
        } else {
            drop(solver);
            self.meter.memory.release_all();
        }
        answer
    }
}
