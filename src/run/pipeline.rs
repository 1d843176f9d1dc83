//! Instances in, checked attempts out, in order and on all threads.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::chunk::Chunk;
use super::observations::{calibrate, thread_cpu};
use super::open_chunk::{Referral, Task, Turn};
use super::reference::Reference;
use super::scheduler::Scheduler;
use super::timing::Timer;
use super::{Checked, Entrant, Input, Observations, Policy, Unwritten};
use crate::check::{Attempt, Incident};
use crate::dataset::Record;
use crate::puzzle::Board;
use crate::runner::{Usage, Work};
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

    /// Hears of what an entrant has done outside its attempts, perhaps many times.
    fn note(&mut self, _entrant: usize, _incident: Incident) -> Result<()> {
        Ok(())
    }

    /// Hears every few seconds, and when the work is stopped, of the attempts that it has yet to get.
    fn save(&mut self, _unwritten: &Unwritten) -> Result<()> {
        Ok(())
    }
}

pub struct Pipeline<'a> {
    pub entrants: &'a [Entrant],
    pub policy: Policy<'a>,
    /// A goal for each size and cell of the blank that the instances have.
    pub goals: &'a [Board],
    pub setup: &'a Setup,
    pub stop: &'a StopFlag,
}

/// What the threads of a pipeline share. Whoever needs both locks takes the sink's first.
struct Shared<'a, S> {
    pipeline: &'a Pipeline<'a>,
    tables: Vec<Arc<Table>>,
    reference: Reference<'a>,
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
        let input =
            Input { records: Box::new(records), first: 0, restored: Unwritten::new(), given: Vec::new() };
        self.resume(input, sink)
    }

    /// The same where some attempts have been made already.
    pub fn resume(&self, input: Input, sink: &mut impl Sink) -> Result<Observations> {
        let small = Goals::by_size(self.goals.iter().copied().filter(|goal| has_table(goal.size())));
        let shared = Shared {
            pipeline: self,
            tables: small.into_iter().map(|goals| self.setup.table(goals)).collect(),
            reference: Reference::new(Goals::by_size(self.goals.iter().copied()), self.stop),
            sink: Mutex::new(Some(sink)),
            scheduler: Mutex::new(Scheduler::new(self.entrants, self.policy, input)),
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
        let Pipeline { entrants, policy, .. } = *self.pipeline;
        let mut timers: Vec<_> = entrants.iter().map(|entrant| Timer::new(entrant, policy, thread)).collect();
        let mut calibration_due = Instant::now();
        while let Some(task) = self.wait_for_task()? {
            if policy.is_timing() && Instant::now() >= calibration_due {
                let time = calibrate();
                lock(&self.observations).add_calibration(time);
                calibration_due = Instant::now() + CALIBRATION_INTERVAL;
            }
            match task {
                Task::Turn(turn) => {
                    self.take_turn(&turn, timers[turn.entrant].as_mut().expect("a file gets no turn"))?;
                }
                Task::Referral(referral) => self.refer(&referral)?,
            }
            self.progressed.notify_all();
        }
        for (entrant, timer) in timers.iter_mut().enumerate() {
            let Some(timer) = timer else { continue };
            let mut work = Work::default();
            self.unless_stopped(timer.end(&mut work))?;
            self.observe(entrant, timer, work.total, work.incidents)?;
        }
        Ok(())
    }

    /// Nothing once the work is over.
    fn wait_for_task(&self) -> Result<Option<Task>> {
        while !self.is_over.load(Relaxed) && !self.pipeline.stop.is_raised() {
            self.deliver_finished()?;
            let mut scheduler = lock(&self.scheduler);
            let task = scheduler.next_task()?;
            if task.is_some() || scheduler.is_done() {
                return Ok(task);
            } else if !scheduler.has_finished() || self.sink.try_lock().is_err() {
                drop(self.progressed.wait_timeout(scheduler, TICK));
            }
        }
        Ok(None)
    }

    /// An order to stop cuts work short, and that is no error.
    fn unless_stopped<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(_) if self.pipeline.stop.is_raised() => Ok(None),
            result => result.map(Some),
        }
    }

    fn take_turn(&self, turn: &Turn, timer: &mut Timer) -> Result<()> {
        let mut work = Work { attempts: Vec::with_capacity(turn.instances.len()), ..Work::default() };
        let (started, cpu_before, untimed_before) = (Instant::now(), thread_cpu(), timer.untimed);
        self.unless_stopped(timer.take_turn(&turn.instances, &mut work))?;
        let (wall, untimed) = (started.elapsed(), timer.untimed.saturating_sub(untimed_before));
        let usage = if self.pipeline.entrants[turn.entrant].driver().is_some() {
            work.total
        } else {
            let cpu = thread_cpu().zip(cpu_before).map_or(wall, |(now, before)| now.saturating_sub(before));
            Usage { wall, cpu, ..Usage::default() }
        };
        self.observe(turn.entrant, timer, usage, work.incidents)?;

        // What is no answer is not repeated, so it counts for all its passes.
        let repeats = self.pipeline.policy.repeats() as u64;
        let steps = |attempt: &Attempt| if attempt.outcome.claim().is_some() { 1 } else { repeats };
        self.pipeline.setup.progress.advance(work.attempts.iter().map(steps).sum());
        lock(&self.scheduler).finish(turn, work.attempts, wall.saturating_sub(untimed), untimed);
        Ok(())
    }

    fn observe(&self, entrant: usize, timer: &Timer, usage: Usage, incidents: Vec<Incident>) -> Result<()> {
        lock(&self.observations).add(entrant, timer.first_set_ups, usage);
        for incident in incidents {
            if let Some(sink) = lock(&self.sink).as_mut() {
                sink.note(entrant, incident)?;
            }
        }
        Ok(())
    }

    fn refer(&self, referral: &Referral) -> Result<()> {
        if let Some(answer) = self.unless_stopped(self.reference.answer(referral.instance))? {
            lock(&self.scheduler).finish_referral(referral, answer);
        }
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
        let files = self.pipeline.entrants.iter().filter(|entrant| entrant.file().is_some()).count();
        self.pipeline
            .setup
            .progress
            .advance((chunk.records.len() * files * self.pipeline.policy.repeats()) as u64);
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
