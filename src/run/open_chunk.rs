//! The passes over one chunk: what is still to be attempted, and in which order.

use std::collections::VecDeque;
use std::time::Duration;

use super::Entrant;
use super::chunk::{Chunk, Passes};
use crate::check::Outcome;
use crate::dataset::Random;
use crate::puzzle::Instance;

/// Some batches for one entrant.
pub struct Turn {
    pub entrant: usize,
    pub instances: Vec<Instance>,
    /// The chunk's first place, and the index in it of each batch's first record.
    pub chunk: u64,
    pub batches: Vec<usize>,
}

/// A chunk that is being worked on.
pub struct OpenChunk {
    pub chunk: Chunk,
    pub is_growing: bool,
    /// The pass in progress, counted from 1.
    pass: usize,
    /// By entrant: the first record of each batch that is still to be attempted in this pass.
    pub waiting: Vec<VecDeque<usize>>,
    pub turns_in_hand: usize,
    pub spent: Duration,
}

impl OpenChunk {
    pub fn new(first: u64, entrants: usize) -> Self {
        Self {
            chunk: Chunk { first, records: Vec::new(), passes: vec![Vec::new(); entrants] },
            is_growing: true,
            pass: 1,
            waiting: vec![VecDeque::new(); entrants],
            turns_in_hand: 0,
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
        !self.is_growing && self.turns_in_hand == 0 && self.waiting.iter().all(VecDeque::is_empty)
    }

    /// Begins the next pass that has anything to do, once this one is over.
    pub fn advance(&mut self, entrants: &[Entrant], repeats: usize) {
        while self.is_idle() && self.pass < repeats {
            self.pass += 1;
            self.queue(entrants, 0);
        }
    }

    /// Queues the batches from a record on that this pass must attempt.
    pub fn queue(&mut self, entrants: &[Entrant], from: usize) {
        for ((entrant, column), waiting) in entrants.iter().zip(&self.chunk.passes).zip(&mut self.waiting) {
            let len = entrant.runner.batch();
            let batches = (from..).step_by(len).zip(column[from..].chunks(len));
            waiting.extend(batches.filter(|(_, batch)| is_due(batch, self.pass)).map(|(first, _)| first));
            // An easy instance takes longer in the caches that a hard one leaves, so like goes with like. The
            // direction alternates and equals are shuffled, or in every pass the same instances would pay for a
            // solver's growing and shrinking buffers.
            if self.pass > 1 {
                let work = |passes: &Passes| {
                    passes
                        .attempts()
                        .first()
                        .map_or(0, |attempt| attempt.counters.generated.max(attempt.counters.expanded))
                };
                let direction = if self.pass.is_multiple_of(2) { 1 } else { -1 };
                Random::new(self.chunk.first, self.pass as u64).shuffle(waiting.make_contiguous());
                waiting
                    .make_contiguous()
                    .sort_by_key(|&first| direction * work(&column[first]).leading_zeros().cast_signed());
            }
        }
    }

    pub fn turn(&mut self, entrant: usize, most_batches: usize, batch: usize) -> Turn {
        let waiting = &mut self.waiting[entrant];
        let batches: Vec<_> = waiting.drain(..most_batches.min(waiting.len())).collect();
        let records = batches.iter().flat_map(|&first| self.chunk.records[first..].iter().take(batch));
        self.turns_in_hand += 1;
        Turn {
            entrant,
            instances: records.map(|record| record.instance).collect(),
            chunk: self.chunk.first,
            batches,
        }
    }
}

/// Only answers are timed again. Reaching a limit again would only double the wait.
fn is_due(batch: &[Passes], pass: usize) -> bool {
    let outcomes = || batch.iter().flat_map(Passes::attempts).map(|attempt| &attempt.outcome);
    let is_answered =
        outcomes().any(|outcome| outcome.claim().is_some()) && !outcomes().any(Outcome::is_cut_off);
    batch.iter().any(|passes| passes.count() < pass) && (pass == 1 || is_answered)
}
