//! An algorithm, called on our own threads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{PerThread, Runner, Work};
use crate::check::{Attempt, Outcome, Verdict};
use crate::program::Usage;
use crate::puzzle::{Instance, Size};
use crate::run::{Watchdog, panics, timing};
use crate::search::{Algorithm, Budget, Goals, Limit, Prepared, Session, Setup};

pub struct InProcess {
    sizes: Vec<Size>,
    /// For each of the sizes.
    sessions: PerThread<Vec<Session>>,
    budget: Arc<Budget>,
    watchdog: Watchdog,
}

impl InProcess {
    /// Builds the algorithm's tables for the sizes that it supports, and returns how long that took.
    pub fn new(
        algorithm: &Algorithm,
        goals: &[Goals],
        setup: &Setup,
        budget: &Arc<Budget>,
    ) -> Result<(Self, Duration)> {
        let started = Instant::now();
        let supported = goals.iter().filter(|goals| algorithm.supports(goals.size()));
        let prepare = |&goals| panics::in_setup(algorithm.name(), || algorithm.prepare(goals, setup));
        let prepared = supported.map(prepare).collect::<Result<Vec<_>>>()?;
        let preparation = started.elapsed();
        let runner = Self {
            sizes: prepared.iter().map(Prepared::size).collect(),
            sessions: PerThread::new(|| {
                prepared.iter().map(|prepared| prepared.session(budget.clone())).collect()
            }),
            budget: budget.clone(),
            watchdog: Watchdog::new(algorithm.name(), budget),
        };
        Ok((runner, preparation))
    }

    /// Nothing if all work is to stop.
    #[inline]
    fn solve(&self, session: &mut Session, instance: Instance) -> Option<Attempt> {
        let _watch = self.watchdog.watch(instance, session);
        let started = Instant::now();
        let solved = panics::catch(|| {
            session.get_ready();
            timing::time(|| session.solve(instance))
        });
        let time = solved.as_ref().map_or_else(|_| started.elapsed(), |&(_, time)| time);
        let outcome = match solved.map(|(answer, _)| answer) {
            Ok(Err(Limit::Interrupted)) if self.budget.stop.is_raised() => return None,
            Ok(Err(Limit::Interrupted)) => Outcome::fault(
                Verdict::NoAnswer,
                "returned Limit::Interrupted, though nothing interrupted it",
            ),
            Ok(Err(limit)) => Outcome::Limit(limit),
            // A solver that does not call the meter has the same limit.
            Ok(Ok(_)) if self.budget.limits.time().is_some_and(|limit| time > limit) => {
                Outcome::Limit(Limit::Time)
            }
            Ok(Ok(answer)) => Outcome::Answer(answer.into()),
            Err(message) => Outcome::fault(Verdict::NoAnswer, message),
        };
        Some(Attempt { outcome, counters: session.counters(), time_ns: time.as_nanos() as u64 })
    }
}

impl Runner for InProcess {
    fn admits(&self, instance: Instance) -> bool {
        self.sizes.contains(&instance.size())
    }

    fn scope(&self) -> String {
        "it does not work on their size; `list` shows which algorithms do".to_owned()
    }

    fn needs_set_up(&self, _next: Instance) -> bool {
        !self.sessions.get().iter().all(Session::is_warm)
    }

    fn attempt(&self, instances: &[Instance], time: Duration) -> Result<Work> {
        let (mut sessions, mut attempts) = (self.sessions.get(), Vec::with_capacity(instances.len()));
        let (cpu, started, mut spent) = (timing::thread_cpu(), Instant::now(), Duration::ZERO);
        for &instance in instances {
            let Some(place) = self.sizes.iter().position(|&size| size == instance.size()) else {
                attempts.push(Attempt::UNSUPPORTED);
                continue;
            };
            let Some(attempt) = self.solve(&mut sessions[place], instance) else { break };
            spent += Duration::from_nanos(attempt.time_ns);
            attempts.push(attempt);
            // A solver that had to be dropped is set up again before it is timed again.
            if spent >= time || !sessions[place].is_warm() {
                break;
            }
        }
        let wall = started.elapsed();
        let cpu = timing::thread_cpu().zip(cpu).map_or(wall, |(now, before)| now.saturating_sub(before));
        Ok(Work { attempts, usage: Usage { wall, cpu, ..Usage::default() } })
    }
}
