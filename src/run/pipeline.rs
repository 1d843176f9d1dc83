//! Instances in, checked attempts out, in order and on all threads.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::chunk::Chunk;
use super::open_chunk::Turn;
use super::scheduler::{Scheduler, TURN};
use super::warm_up::WarmUp;
use super::{Checked, Entrant, Observations, Policy, Unwritten, timing};
use crate::check::Attempt;
use crate::dataset::Record;
use crate::puzzle::Board;
use crate::search::{Goals, Setup, StopFlag, Table, has_table};
use crate::sync::lock;

/// How often a thread that waits looks at the stop flag.
const TICK: Duration = Duration::from_millis(50);
/// How long solvers get to obey it.
const GRACE: Duration = Duration::from_millis(250);
/// How much work a killed run may lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// A thread does the calibration workload at most this often, which costs about half a percent.
const CALIBRATION_INTERVAL: Duration = Duration::from_millis(20);

/// Where checked instances go.
pub trait Sink: Send {
    /// Takes the next instances, and says whether it wants more.
    fn take<'a>(&mut self, instances: impl Iterator<Item = Checked<'a>>) -> Result<ControlFlow<()>>;

    /// Hears every few seconds, and when the work is stopped, of the attempts that it has yet to get.
    fn save(&mut self, _unwritten: &Unwritten) -> Result<()> {
        Ok(())
    }
}

pub struct Pipeline<'a> {
    pub entrants: &'a [Entrant],
    pub policy: Policy,
    /// A goal for each size and cell of the blank that the instances have.
    pub goals: &'a [Board],
    pub setup: &'a Setup,
    pub stop: &'a StopFlag,
}

/// What the threads of a pipeline share. Whoever needs both locks takes the sink's first.
struct Shared<'a, S> {
    pipeline: &'a Pipeline<'a>,
    tables: Vec<Arc<Table>>,
    /// Taken away once it has had enough, or has failed.
    sink: Mutex<Option<&'a mut S>>,
    scheduler: Mutex<Scheduler<'a>>,
    progressed: Condvar,
    observations: Mutex<Observations>,
    is_over: AtomicBool,
}

impl Pipeline<'_> {
    /// Works through `records` until they end, the sink has had enough or the stop flag is raised.
    pub fn run(
        &self,
        records: impl Iterator<Item = Result<Record>> + Send,
        sink: &mut impl Sink,
    ) -> Result<Observations> {
        self.resume(records, 0, Unwritten::new(), sink)
    }

    /// The same for the records from the place `first` on, of which some have been attempted before.
    pub fn resume(
        &self,
        records: impl Iterator<Item = Result<Record>> + Send,
        first: u64,
        restored: Unwritten,
        sink: &mut impl Sink,
    ) -> Result<Observations> {
        let small = Goals::by_size(self.goals.iter().copied().filter(|goal| has_table(goal.size())));
        let shared = Shared {
            pipeline: self,
            tables: small.into_iter().map(|goals| self.setup.table(goals)).collect(),
            sink: Mutex::new(Some(sink)),
            scheduler: Mutex::new(Scheduler::new(self.entrants, self.policy, records, first, restored)),
            progressed: Condvar::new(),
            observations: Mutex::new(Observations::new(self.entrants.len())),
            is_over: false.into(),
        };
        std::thread::scope(|scope| {
            let (working, ended) = mpsc::channel();
            let keeper = scope.spawn(|| shared.keep_safe(ended));
            let worked: Result<()> =
                rayon::broadcast(|thread| shared.work(thread.index())).into_iter().collect();
            drop(working);
            worked.and(keeper.join().expect("it runs no solver"))
        })?;
        Ok(shared.observations.into_inner().expect("no thread has panicked"))
    }
}

/// Ends the work of all threads when one ends, however it does.
struct Leaving<'a>(&'a AtomicBool, &'a Condvar);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
        self.1.notify_all();
    }
}

impl<S: Sink> Shared<'_, S> {
    fn work(&self, thread: usize) -> Result<()> {
        let _leaving = Leaving(&self.is_over, &self.progressed);
        let mut warm_ups: Vec<_> = self.pipeline.entrants.iter().map(|_| WarmUp::new(thread)).collect();
        let mut calibration_due = Instant::now();
        while !self.is_over.load(Relaxed) && !self.pipeline.stop.is_raised() {
            self.deliver_finished()?;
            let mut scheduler = lock(&self.scheduler);
            let Some(turn) = scheduler.next_turn()? else {
                if scheduler.is_done() {
                    break;
                } else if !scheduler.has_finished() || self.sink.try_lock().is_err() {
                    drop(self.progressed.wait_timeout(scheduler, TICK));
                }
                continue;
            };
            drop(scheduler);
            if self.pipeline.policy != Policy::Checking && Instant::now() >= calibration_due {
                let time = timing::calibrate();
                lock(&self.observations).add_calibration(time);
                calibration_due = Instant::now() + CALIBRATION_INTERVAL;
            }
            self.take_turn(&turn, &mut warm_ups[turn.entrant])?;
        }
        Ok(())
    }

    fn take_turn(&self, turn: &Turn, warm_up: &mut WarmUp) -> Result<()> {
        let Pipeline { entrants, policy, goals, setup, .. } = self.pipeline;
        let runner = &*entrants[turn.entrant].runner;
        let is_timed = *policy != Policy::Checking;
        let set_up = if is_timed { warm_up.before(&turn.instances, runner, goals)? } else { Duration::ZERO };
        let work = runner.attempt(&turn.instances, TURN)?;
        if is_timed {
            warm_up.after(&turn.instances, &work.attempts, runner.batch());
        }

        // What is no answer is not repeated, so it counts for all its passes.
        let steps =
            |attempt: &Attempt| if attempt.outcome.claim().is_some() { 1 } else { policy.repeats() as u64 };
        setup.progress.advance(work.attempts.iter().map(steps).sum());
        lock(&self.observations).add_turn(turn.entrant, set_up, work.usage);
        lock(&self.scheduler).finish(turn, work.attempts, work.usage.wall, set_up);
        self.progressed.notify_all();
        Ok(())
    }

    /// Checks the chunks that are finished, unless another thread is at it.
    fn deliver_finished(&self) -> Result<()> {
        let Ok(mut sink) = self.sink.try_lock() else { return Ok(()) };
        let finished = || lock(&self.scheduler).take_finished();
        std::iter::from_fn(finished).try_for_each(|chunk| self.deliver(&chunk, &mut sink))
    }

    fn deliver(&self, chunk: &Chunk, slot: &mut Option<&mut S>) -> Result<()> {
        self.progressed.notify_all();
        let Some(sink) = slot.take() else { return Ok(()) };
        let exact = chunk.look_up(&self.tables);
        let check =
            |(index, exact): (usize, _)| chunk.check(index, Option::as_ref(exact), self.pipeline.entrants);
        match sink.take(exact.iter().enumerate().map(check))? {
            ControlFlow::Continue(()) => *slot = Some(sink),
            ControlFlow::Break(()) => self.is_over.store(true, Relaxed),
        }
        Ok(())
    }

    /// Saves the work every few seconds and at the end. It has a thread of its own, because all the others
    /// may be in long solves, or in solvers that never come back.
    #[expect(clippy::needless_pass_by_value, reason = "a receiver cannot be shared with a thread")]
    fn keep_safe(&self, ended: mpsc::Receiver<()>) -> Result<()> {
        let _leaving = Leaving(&self.is_over, &self.progressed);
        let mut saved = Instant::now();
        while !self.pipeline.stop.is_raised() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if saved.elapsed() >= SAVE_INTERVAL {
                let mut sink = lock(&self.sink);
                let unwritten = lock(&self.scheduler).news();
                sink.as_mut().zip(unwritten).map_or(Ok(()), |(sink, unwritten)| sink.save(&unwritten))?;
                saved = Instant::now();
            }
        }
        let _ = ended.recv_timeout(GRACE);
        let mut sink = lock(&self.sink);
        let (unwritten, chunks) = {
            let mut scheduler = lock(&self.scheduler);
            (scheduler.news(), scheduler.close())
        };
        chunks.iter().try_for_each(|chunk| self.deliver(chunk, &mut sink))?;
        sink.take().zip(unwritten).map_or(Ok(()), |(sink, unwritten)| sink.save(&unwritten))
    }
}
