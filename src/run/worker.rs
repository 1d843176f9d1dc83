//! One thread's solvers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::conditions::Monitor;
use super::entrant::{Engine, Entrant};
use super::panics;
use super::timing::Timer;
use crate::check::{Outcome, Verdict};
use crate::program::{Program, Usage};
use crate::puzzle::{Answer, Instance, Size};
use crate::search::{Budget, Counters, Limit, Session};

/// A solve that generates more boards than this is long enough to time alone.
const REAL_WORK: u64 = 64;
const WARM_UP: Duration = Duration::from_millis(10);
const SETTLING_PASSES: usize = 3;

#[derive(Clone, Debug)]
pub struct Attempt {
    pub outcome: Outcome,
    pub counters: Counters,
}

impl Attempt {
    const UNSUPPORTED: Self =
        Self { outcome: Outcome::Unsupported, counters: Counters { expanded: 0, generated: 0, stored: 0 } };
}

/// The attempts at a slice of instances, and their times in nanoseconds.
pub struct Timed {
    pub attempts: Vec<Attempt>,
    pub times: Vec<u64>,
}

pub struct Worker {
    /// By entrant.
    solvers: Vec<Solvers>,
    /// The entrant that had this thread last.
    latest: Option<usize>,
    pub monitor: Monitor,
    /// The most that any one process has used.
    pub usage: Usage,
}

/// An algorithm's solver for each size.
struct Solvers {
    sessions: Vec<(Size, Session)>,
    timer: Timer,
    /// The limit outside warm-ups.
    time_limit: Option<Duration>,
}

impl Worker {
    pub fn new(entrants: &[Entrant], budget: &Arc<Budget>, timer: &Timer) -> Self {
        let solvers = |entrant: &Entrant| {
            let prepared =
                if let Engine::Algorithm(prepared) = &entrant.engine { &prepared[..] } else { &[] };
            let sessions =
                prepared.iter().map(|prepared| (prepared.size(), prepared.session(budget.clone())));
            Solvers { sessions: sessions.collect(), timer: timer.clone(), time_limit: budget.limits.time() }
        };
        Self {
            solvers: entrants.iter().map(solvers).collect(),
            latest: None,
            monitor: Monitor::new(),
            usage: Usage::default(),
        }
    }

    pub fn attempt(&mut self, number: usize, entrant: &Entrant, instances: &[Instance]) -> Result<Timed> {
        self.latest = Some(number);
        match &entrant.engine {
            Engine::Algorithm(_) => Ok(self.monitor.watch(|| self.solvers[number].attempt(instances))),
            Engine::Program(program) => self.ask(program, entrant.setup, instances),
        }
    }

    /// Solves for a moment, to fill buffers and caches, and returns the time that an instance takes.
    pub fn warm_up(&mut self, number: usize, sample: &[Instance]) -> Duration {
        self.solvers[number].practise(sample.chunks(1), WARM_UP)
    }

    /// Goes over thousands of look-ups a few times, untimed. They are all waits on memory, and a shared cache
    /// keeps a table only once it has seen it used again and again. This is the state that criterion times.
    pub fn settle(&mut self, number: usize, instances: &[Instance]) {
        self.solvers[number].practise(std::iter::repeat_n(instances, SETTLING_PASSES), 5 * WARM_UP);
    }

    /// Wins back the caches that another algorithm has just used, on some of `sample` that are not in `next`.
    pub fn warm_again(&mut self, number: usize, sample: &[Instance], next: &[Instance]) {
        if self.latest != Some(number) {
            let others = sample.chunks(1).filter(|one| !next.contains(&one[0]));
            self.solvers[number].practise(others, WARM_UP / 4);
        }
    }

    /// Only the whole process can be timed, so its cases share its time, less its start-up, equally.
    fn ask(&mut self, program: &Program, start_up: Duration, instances: &[Instance]) -> Result<Timed> {
        let allowed: Vec<_> =
            instances.iter().copied().filter(|&instance| program.format.allows(instance)).collect();
        let (mut outcomes, mut time) = (Vec::new().into_iter(), 0);
        if !allowed.is_empty() {
            let batch = program.answer(&allowed)?;
            self.usage = self.usage.max(batch.usage);
            time = (batch.usage.wall.saturating_sub(start_up).as_nanos() as u64)
                .div_ceil(allowed.len() as u64)
                .max(1);
            outcomes = batch.outcomes.into_iter();
        }
        let attempt = |&instance: &Instance| {
            let outcome = program.format.allows(instance).then(|| outcomes.next()).flatten();
            outcome.map_or(Attempt::UNSUPPORTED, |outcome| Attempt { outcome, counters: Counters::default() })
        };
        Ok(Timed { attempts: instances.iter().map(attempt).collect(), times: vec![time; instances.len()] })
    }
}

impl Solvers {
    fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.sessions.iter_mut().for_each(|(_, session)| session.set_time_limit(limit));
    }

    /// Solves slice after slice for about `time`, giving up on hard instances, and returns a slice's mean time.
    fn practise<'a>(&mut self, slices: impl Iterator<Item = &'a [Instance]>, time: Duration) -> Duration {
        self.set_time_limit(Some(self.time_limit.unwrap_or(Duration::MAX).min(5 * WARM_UP)));
        let started = Instant::now();
        let in_time = slices.take_while(|_| started.elapsed() < time);
        let solved = in_time.inspect(|slice| drop(self.attempt(slice))).count();
        self.set_time_limit(self.time_limit);
        started.elapsed() / solved.max(1) as u32
    }

    fn attempt(&mut self, instances: &[Instance]) -> Timed {
        // Filled in advance, so that the faults on its fresh pages are not timed.
        let mut answers = vec![(Err(Limit::Interrupted), Counters::default()); instances.len()];
        let mut mishaps = Vec::new();
        let times = self.timer.time(instances.len(), Instant::now, |index| {
            let (instance, (answer, counters)) = (instances[index], &mut answers[index]);
            let Some((_, session)) = self.sessions.iter_mut().find(|(size, _)| *size == instance.size())
            else {
                mishaps.push((index, Outcome::Unsupported));
                return false;
            };
            if let Err(message) = panics::catch(|| *answer = session.solve(instance)) {
                mishaps.push((index, Outcome::fault(Verdict::NoAnswer, message)));
            }
            *counters = session.counters();
            counters.generated > REAL_WORK
        });
        let attempt = |(answer, counters): (Result<Answer, Limit>, _)| Attempt {
            outcome: answer.map_or_else(Outcome::Limit, |answer| Outcome::Answer(answer.into())),
            counters,
        };
        let mut attempts: Vec<_> = answers.into_iter().map(attempt).collect();
        for (index, outcome) in mishaps {
            attempts[index].outcome = outcome;
        }
        Timed { attempts, times }
    }
}
