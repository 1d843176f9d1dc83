//! An algorithm, called on our own threads.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::{Watchdog, panics, timing};
use crate::check::{Attempt, Incident, Outcome, Verdict};
use crate::puzzle::{Board, Instance, Size};
use crate::runner::{Purpose, Runner, Work};
use crate::search::{Algorithm, Budget, Goals, Limit, Prepared, Session, Setup};

/// What all threads share of it.
pub struct InProcess {
    /// For each size that it supports.
    prepared: Vec<Prepared>,
    budget: Arc<Budget>,
    watchdog: Watchdog,
}

impl InProcess {
    /// Builds the algorithm's tables.
    pub fn new(algorithm: &Algorithm, goals: &[Goals], setup: &Setup, budget: &Arc<Budget>) -> Result<Self> {
        let supported = goals.iter().filter(|goals| algorithm.supports(goals.size()));
        let prepare = |&goals| panics::in_setup(algorithm.name(), || algorithm.prepare(goals, setup));
        Ok(Self {
            prepared: supported.map(prepare).collect::<Result<_>>()?,
            budget: budget.clone(),
            watchdog: Watchdog::new(algorithm.name(), budget),
        })
    }

    #[inline]
    pub fn supports(&self, size: Size) -> bool {
        self.prepared.iter().any(|prepared| prepared.size() == size)
    }

    pub fn runner(&self) -> impl Runner {
        let sessions = self.prepared.iter().map(|prepared| prepared.session(self.budget.clone()));
        Sessions { algorithm: self, by_size: sessions.collect(), set_up: Vec::new() }
    }

    #[inline]
    fn solve(&self, session: &mut Session, instance: Instance) -> Result<Attempt> {
        let _watch = self.watchdog.watch(instance, session);
        let started = Instant::now();
        let solved = panics::catch(|| {
            session.get_ready();
            timing::time(|| session.solve(instance))
        });
        let time = solved.as_ref().map_or_else(|_| started.elapsed(), |&(_, time)| time);
        let outcome = match solved.map(|(answer, _)| answer) {
            Ok(Err(Limit::Interrupted)) if self.budget.stop.is_raised() => bail!(Limit::Interrupted),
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
        Ok(Attempt {
            outcome,
            counters: session.counters(),
            time_ns: Some(time.as_nanos() as u64),
            printed: None,
        })
    }
}

/// One thread's solvers, in the order of the prepared sizes.
struct Sessions<'a> {
    algorithm: &'a InProcess,
    by_size: Vec<Session>,
    /// The goals for which set-up has been tried since a solver was last replaced.
    set_up: Vec<Goals>,
}

impl Runner for Sessions<'_> {
    fn needs_set_up(&self, goal: Board) -> bool {
        !self.set_up.iter().any(|goals| goals.contains(goal))
    }

    fn attempt(&mut self, batch: &[Instance], purpose: Purpose, work: &mut Work) -> Result<()> {
        for &instance in batch {
            let place =
                self.algorithm.prepared.iter().position(|prepared| prepared.size() == instance.size());
            let session = &mut self.by_size[place.expect("only supported sizes are given")];
            let attempt = self.algorithm.solve(session, instance)?;
            if !session.is_warm() {
                self.set_up.retain(|goals| goals.size() != instance.size());
            }
            if purpose == Purpose::SetUp {
                Goals::note(&mut self.set_up, instance.goal());
            }
            if !purpose.is_practice() {
                work.attempts.push(attempt);
            } else if matches!(attempt.outcome, Outcome::Fault(_)) {
                work.incidents.push(Incident::in_practice(instance, &attempt.outcome));
            }
        }
        Ok(())
    }
}
