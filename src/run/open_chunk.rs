//! The passes over one chunk: what is still to be done, and in which order.

use std::collections::VecDeque;
use std::time::Duration;

use super::chunk::{Chunk, Passes};
use super::{Entrant, timing};
use crate::check::Outcome;
use crate::dataset::Random;
use crate::puzzle::Instance;
use crate::search::Counters;

/// What a thread is given to do.
pub enum Task {
    Turn(Turn),
    Referral(Referral),
}

/// Some batches for one entrant.
pub struct Turn {
    pub entrant: usize,
    pub instances: Vec<Instance>,
    /// The chunk's first place, and the index in it of each batch's first record.
    pub chunk: u64,
    pub batches: Vec<usize>,
}

/// An instance for the reference solver.
pub struct Referral {
    pub instance: Instance,
    pub chunk: u64,
    pub index: usize,
}

/// A chunk that is being worked on.
pub struct OpenChunk {
    pub chunk: Chunk,
    pub is_growing: bool,
    /// The pass in progress, counted from 1.
    pass: usize,
    /// By entrant: the first record of each batch that is still to be attempted in this pass.
    pub waiting: Vec<VecDeque<usize>>,
    /// The records that are still to go to the reference solver, once the pass is over and has shown which.
    referrals: Option<Vec<usize>>,
    pub tasks_in_hand: usize,
    pub spent: Duration,
}

impl OpenChunk {
    pub fn new(first: u64, entrants: usize) -> Self {
        Self {
            chunk: Chunk::new(first, entrants),
            is_growing: true,
            pass: 1,
            waiting: vec![VecDeque::new(); entrants],
            referrals: None,
            tasks_in_hand: 0,
            spent: Duration::ZERO,
        }
    }

    /// Gives up the records from the place `end` on.
    pub fn end_at(&mut self, end: u64) {
        let len = (end - self.chunk.first) as usize;
        self.chunk.records.truncate(len);
        self.waiting.iter_mut().for_each(|waiting| waiting.retain(|&first| first < len));
    }

    pub fn is_idle(&self) -> bool {
        !self.is_growing
            && self.tasks_in_hand == 0
            && self.waiting.iter().all(VecDeque::is_empty)
            && self.referrals.as_ref().is_none_or(Vec::is_empty)
    }

    /// Goes on to the next step that has anything to do, once this one is over.
    pub fn advance(&mut self, entrants: &[Entrant], repeats: usize) {
        while self.is_idle() {
            if self.referrals.is_none() {
                self.referrals = Some(self.chunk.in_need_of_reference(entrants).collect());
            } else if self.pass < repeats {
                self.pass += 1;
                self.referrals = None;
                self.queue(entrants, 0);
            } else {
                break;
            }
        }
    }

    /// Queues the batches from a record on that this pass must attempt.
    pub fn queue(&mut self, entrants: &[Entrant], from: usize) {
        for ((entrant, column), waiting) in entrants.iter().zip(&self.chunk.passes).zip(&mut self.waiting) {
            if entrant.file().is_some() {
                continue;
            }
            let batches = (from..).step_by(entrant.batch()).zip(column[from..].chunks(entrant.batch()));
            waiting.extend(batches.filter(|(_, batch)| is_due(batch, self.pass)).map(|(first, _)| first));
            if self.pass > 1 {
                let counters = |&first: &usize| {
                    column[first].attempts().first().map_or(Counters::ZERO, |attempt| attempt.counters)
                };
                let random = &mut Random::new(self.chunk.first, self.pass as u64);
                timing::order_pass(waiting.make_contiguous(), self.pass, random, counters);
            }
        }
    }

    pub fn turn(&mut self, entrant: usize, most_batches: usize, batch: usize) -> Turn {
        let waiting = &mut self.waiting[entrant];
        let batches: Vec<_> = waiting.drain(..most_batches.min(waiting.len())).collect();
        let records = batches.iter().flat_map(|&first| self.chunk.records[first..].iter().take(batch));
        self.tasks_in_hand += 1;
        Turn {
            entrant,
            instances: records.map(|record| record.instance).collect(),
            chunk: self.chunk.first,
            batches,
        }
    }

    pub fn referral(&mut self) -> Option<Referral> {
        let index = self.referrals.as_mut()?.pop()?;
        self.tasks_in_hand += 1;
        Some(Referral { instance: self.chunk.records[index].instance, chunk: self.chunk.first, index })
    }
}

/// Only answers are timed again. Reaching a limit again would only double the wait.
fn is_due(batch: &[Passes], pass: usize) -> bool {
    let outcomes = || batch.iter().flat_map(Passes::attempts).map(|attempt| &attempt.outcome);
    let is_answered =
        outcomes().any(|outcome| outcome.claim().is_some()) && !outcomes().any(Outcome::is_cut_off);
    batch.iter().any(|passes| passes.count() < pass) && (pass == 1 || is_answered)
}
