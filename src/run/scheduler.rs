//! Sharing a chunk of instances out among the threads, pass after pass.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::chunk::Column;
use super::conditions::Monitor;
use super::entrant::Entrant;
use super::timing::{self, Timer};
use super::worker::{Timed, Worker};
use crate::check::Outcome;
use crate::dataset::Random;
use crate::program::Usage;
use crate::progress::Progress;
use crate::puzzle::Instance;
use crate::search::{Budget, Limit};
use crate::store::Conditions;

/// How long a thread stays with one algorithm: long enough for its caches to be warm.
const SLICE: Duration = Duration::from_millis(4);
/// Solves that are slower than this warm their own caches.
const QUICK: Duration = Duration::from_micros(500);
/// Solves that are quicker than this are no searches.
const LOOK_UP: Duration = Duration::from_nanos(500);
/// More instances than a branch predictor can learn.
const LONG_SLICE: usize = 4096;
const MOST_SAMPLED: usize = 1024;
/// How much work a killed run may lose.
const CHUNK: Duration = Duration::from_secs(2);
/// The most rows in a chunk, which keeps memory flat.
const MOST_ROWS: usize = 1 << 15;

#[derive(Clone, Copy, Default)]
pub struct Policy {
    pub repeats: usize,
    /// Whether the first outcome that is no answer ends the work. A hang is then paid for only once.
    pub halt_on_mishap: bool,
    /// No work is begun after this.
    pub deadline: Option<Instant>,
}

pub struct Scheduler {
    pub entrants: Vec<Entrant>,
    pub policy: Policy,
    budget: Arc<Budget>,
    /// By thread of the pool.
    workers: Vec<Mutex<Worker>>,
    /// By entrant: how long an instance has lately taken.
    paces: Vec<Duration>,
    /// Instances to warm up on; none if times do not matter.
    sample: Vec<Instance>,
    timer_cost: Duration,
    halted: AtomicBool,
    /// Always the same, so that a run's order of work can be repeated.
    random: Random,
}

struct Task {
    entrant: usize,
    instances: Range<usize>,
}

impl Scheduler {
    pub fn new(entrants: Vec<Entrant>, budget: Arc<Budget>, policy: Policy) -> Self {
        let timer_cost = timing::cost();
        let worker = |_| Mutex::new(Worker::new(&entrants, &budget, &Timer::new(timer_cost)));
        let workers = (0..rayon::current_num_threads()).map(worker).collect();
        // Until it is measured, an entrant is taken to be slow.
        let paces = entrants.iter().map(|entrant| CHUNK / entrant.batch().unwrap_or(100) as u32).collect();
        Self {
            entrants,
            policy,
            budget,
            workers,
            paces,
            sample: Vec::new(),
            timer_cost,
            halted: false.into(),
            random: Random::new(0, 0),
        }
    }

    pub fn is_halted(&self) -> bool {
        let overdue = self.policy.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        overdue || self.halted.load(Relaxed) || self.budget.stop.is_raised()
    }

    pub fn longest_chunk(&self) -> usize {
        MOST_ROWS / (self.entrants.len() * self.policy.repeats.div_ceil(8))
    }

    /// How many instances the next chunk should have.
    pub fn chunk_len(&self) -> usize {
        let threads = self.workers.len();
        let per_instance = self.paces.iter().sum::<Duration>() * self.policy.repeats as u32;
        let len = (CHUNK.div_duration_f64(per_instance) * threads as f64) as usize;
        let len = len.min(self.longest_chunk());
        // Each thread needs many instances, or all would wait for the hardest; and batches should be full.
        match self.entrants.iter().filter_map(Entrant::batch).max() {
            Some(batch) => len.max(1).next_multiple_of(batch * threads),
            None => len.max(32 * threads),
        }
    }

    /// Lets every thread try every algorithm on a sample of `instances`, and throws the results away.
    pub fn warm_up(&mut self, mut instances: Vec<Instance>) {
        self.random.shuffle(&mut instances);
        instances.truncate(MOST_SAMPLED);
        let algorithms: Vec<_> =
            (0..self.entrants.len()).filter(|&number| self.entrants[number].batch().is_none()).collect();
        let paces = self.on_every_worker(|worker| {
            algorithms.iter().map(|&number| worker.warm_up(number, &instances)).collect::<Vec<_>>()
        });
        algorithms.into_iter().zip(&paces[0]).for_each(|(number, &pace)| self.paces[number] = pace);
        self.sample = instances;
    }

    /// Has every entrant attempt every instance. If the work is halted, some attempts are missing.
    pub fn attempt(&mut self, instances: &[Instance], progress: &dyn Progress) -> Result<Vec<Column>> {
        let mut columns: Vec<_> =
            self.entrants.iter().map(|_| Column::new(instances.len(), self.policy.repeats)).collect();
        for _ in 0..self.policy.repeats {
            let mut tasks = self.tasks(instances.len());
            tasks.retain(|task| {
                let worth_it = columns[task.entrant].is_worth_repeating(task.instances.clone());
                progress.advance(if worth_it { 0 } else { task.instances.len() as u64 });
                worth_it
            });
            let next = AtomicUsize::new(0);
            for done in self.on_every_worker(|worker| self.work(worker, &tasks, &next, instances, progress)) {
                for (task, timed) in done? {
                    columns[task.entrant].add(
                        task.instances.start,
                        timed,
                        instances,
                        self.entrants[task.entrant].promise(),
                    );
                }
            }
        }
        for ((pace, column), entrant) in self.paces.iter_mut().zip(&columns).zip(&self.entrants) {
            let start_ups = entrant.batch().map_or(Duration::ZERO, |batch| entrant.setup / batch as u32);
            // It falls only by halves, because datasets often go from easy to hard.
            *pace = (column.mean_time() + start_ups).max(*pace / 2).max(Duration::from_nanos(1));
        }
        Ok(columns)
    }

    /// One pass. It goes through the instances in order, so that a halt leaves a finished beginning,
    /// and the entrants take turns in a shuffled order, so that drift hits all alike.
    fn tasks(&mut self, len: usize) -> Vec<Task> {
        let mut tasks = Vec::new();
        for (entrant, pace) in self.paces.iter().enumerate() {
            let fair_share = len.div_ceil(self.workers.len());
            let slice = self.entrants[entrant]
                .batch()
                .unwrap_or((SLICE.div_duration_f64(*pace) as usize).clamp(1, fair_share));
            tasks.extend(
                (0..len)
                    .step_by(slice)
                    .map(|start| Task { entrant, instances: start..len.min(start + slice) }),
            );
        }
        self.random.shuffle(&mut tasks);
        tasks.sort_by_key(|task| task.instances.start);
        tasks
    }

    fn work<'a>(
        &self,
        worker: &mut Worker,
        tasks: &'a [Task],
        next: &AtomicUsize,
        instances: &[Instance],
        progress: &dyn Progress,
    ) -> Result<Vec<(&'a Task, Timed)>> {
        let mut done = Vec::new();
        while !self.is_halted()
            && let Some(task) = tasks.get(next.fetch_add(1, Relaxed))
        {
            let (entrant, slice) = (&self.entrants[task.entrant], &instances[task.instances.clone()]);
            match self.paces[task.entrant] {
                _ if entrant.batch().is_some() || self.sample.is_empty() => {}
                pace if pace < LOOK_UP && slice.len() > LONG_SLICE => worker.settle(task.entrant, slice),
                pace if pace < QUICK && slice.len() <= LONG_SLICE => {
                    worker.warm_again(task.entrant, &self.sample, slice);
                }
                _ => {}
            }
            let mut timed = worker.attempt(task.entrant, entrant, slice)?;
            if self.policy.halt_on_mishap
                && timed.attempts.iter().any(|attempt| attempt.outcome.claim().is_none())
            {
                self.halted.store(true, Relaxed);
            }
            if let Some(cut) = timed
                .attempts
                .iter()
                .position(|attempt| attempt.outcome == Outcome::Limit(Limit::Interrupted))
            {
                timed.attempts.truncate(cut);
            }
            progress.advance(task.instances.len() as u64);
            done.push((task, timed));
        }
        Ok(done)
    }

    fn on_every_worker<T: Send>(&self, work: impl Fn(&mut Worker) -> T + Sync) -> Vec<T> {
        rayon::broadcast(|thread| {
            work(&mut self.workers[thread.index()].lock().unwrap_or_else(PoisonError::into_inner))
        })
    }

    fn idle_workers(&mut self) -> impl Iterator<Item = &Worker> {
        self.workers.iter_mut().map(|worker| &*worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn conditions(&mut self) -> Conditions {
        let timer_cost = self.timer_cost;
        Monitor::conditions(self.idle_workers().map(|worker| &worker.monitor), timer_cost)
    }

    /// The most that any one process of a program has used.
    pub fn usage(&mut self) -> Usage {
        self.idle_workers().map(|worker| worker.usage).fold(Usage::default(), Usage::max)
    }
}
