//! Who attempts what next.
//!
//! Instances are read into a chunk until a first pass over it has taken long enough. Then the other passes
//! follow. Within a pass the entrants take turns, so that drift hits all alike. A thread that finds no
//! turn left in the oldest chunk goes on to the next, so one hard instance keeps nobody waiting.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::chunk::Chunk;
use super::open_chunk::{OpenChunk, Turn};
use super::{Entrant, Unwritten};
use crate::check::Attempt;
use crate::dataset::{Random, Record};

/// How long a thread stays with one entrant.
pub const TURN: Duration = Duration::from_millis(4);
/// The most rows in a chunk, which keeps memory flat.
const MOST_ROWS: usize = 1 << 14;
const WORTH_SAVING: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// Times matter: there is a warm-up, and this many passes.
    Timing { repeats: usize },
    /// Only answers matter. The first solve that is cut off ends the work, so a hang is paid for only once.
    Checking,
}

impl Policy {
    pub fn repeats(self) -> usize {
        if let Self::Timing { repeats } = self { repeats } else { 1 }
    }

    /// Passes must be far enough apart for a branch predictor to forget; failures should be seen soon.
    fn first_pass(self) -> Duration {
        Duration::from_millis(if self == Self::Checking { 20 } else { 1000 })
    }
}

pub struct Scheduler<'a> {
    entrants: &'a [Entrant],
    policy: Policy,
    records: Box<dyn Iterator<Item = Result<Record>> + Send + 'a>,
    /// The place of the next record, and the one at which the work ends.
    next: u64,
    end: u64,
    /// From an earlier start of the run.
    restored: Unwritten,
    open: VecDeque<OpenChunk>,
    /// By entrant: how long a batch has lately taken.
    paces: Vec<Duration>,
    has_news: bool,
    /// How long a chunk's first pass should take.
    first_pass: Duration,
    /// Always the same, so that a run on one thread can be repeated.
    random: Random,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        entrants: &'a [Entrant],
        policy: Policy,
        records: impl Iterator<Item = Result<Record>> + Send + 'a,
        first: u64,
        mut restored: Unwritten,
    ) -> Self {
        Self {
            entrants,
            policy,
            records: Box::new(records),
            next: first,
            end: u64::MAX,
            restored: restored.split_off(&first),
            open: VecDeque::new(),
            paces: vec![TURN; entrants.len()],
            has_news: false,
            first_pass: policy.first_pass(),
            random: Random::new(0, 0),
        }
    }

    /// Chunks are made of whole batches.
    fn batch(&self) -> usize {
        self.entrants.iter().map(|entrant| entrant.runner.batch()).max().unwrap_or(1)
    }

    pub fn is_done(&self) -> bool {
        self.next >= self.end && self.open.is_empty()
    }

    /// Nothing if all that can be done for now is in other threads' hands.
    pub fn next_turn(&mut self) -> Result<Option<Turn>> {
        loop {
            for open in &mut self.open {
                open.advance(self.entrants, self.policy.repeats());
                // The entrant that is furthest behind goes next.
                let mut order: Vec<_> =
                    (0..self.entrants.len()).filter(|&entrant| !open.waiting[entrant].is_empty()).collect();
                self.random.shuffle(&mut order);
                let behind =
                    |&entrant: &usize| open.waiting[entrant].len() * self.entrants[entrant].runner.batch();
                if let Some(entrant) = order.into_iter().max_by_key(behind) {
                    let batches = TURN.div_duration_f64(self.paces[entrant]) as usize;
                    return Ok(Some(open.turn(
                        entrant,
                        batches.max(1),
                        self.entrants[entrant].runner.batch(),
                    )));
                }
            }
            if !self.read()? {
                return Ok(None);
            }
        }
    }

    /// Ends the growth of the latest chunk, doubles it, or begins another. Returns whether it could.
    fn read(&mut self) -> Result<bool> {
        let (entrants, batch) = (self.entrants.len(), self.batch());
        let rows = |open: &OpenChunk| open.chunk.records.len() * entrants * self.policy.repeats().div_ceil(8);
        let is_crowded =
            self.open.iter().map(rows).sum::<usize>() >= 2 * MOST_ROWS * rayon::current_num_threads();
        let open = match self.open.back_mut() {
            Some(open) if open.is_growing => {
                if self.next >= self.end || open.spent >= self.first_pass || 2 * rows(open) > MOST_ROWS {
                    open.is_growing = false;
                    return Ok(true);
                }
                open
            }
            _ if self.next >= self.end || is_crowded => return Ok(false),
            _ => self.open.push_back_mut(OpenChunk::new(self.next, entrants)),
        };
        let old_len = open.chunk.records.len();
        for _ in 0..old_len.max(batch) {
            let Some(record) = self.records.next() else {
                self.end = self.next;
                break;
            };
            open.chunk.records.push(record?);
            let mut restored = self.restored.remove(&self.next).into_iter().flatten();
            open.chunk.passes.iter_mut().for_each(|column| column.push(restored.next().unwrap_or_default()));
            self.next += 1;
        }
        open.queue(self.entrants, old_len);
        Ok(true)
    }

    /// Takes the attempts of a turn. The batches that it did not get to wait for another.
    pub fn finish(&mut self, turn: &Turn, attempts: Vec<Attempt>, time: Duration, set_up: Duration) {
        // Each pass may have to set a program up again, so it should be worth that.
        self.first_pass = self.first_pass.max(5 * set_up);
        let Some(open) = self.open.iter_mut().find(|open| open.chunk.first == turn.chunk) else { return };
        let batch = self.entrants[turn.entrant].runner.batch();
        let (done, left) = turn.batches.split_at(attempts.len().div_ceil(batch));
        for (index, attempt) in done.iter().flat_map(|&first| first..first + batch).zip(attempts) {
            if self.policy == Policy::Checking && attempt.outcome.is_cut_off() {
                self.end = self.end.min(turn.chunk + (index + 1).next_multiple_of(batch) as u64);
            }
            open.chunk.passes[turn.entrant][index].add(attempt);
        }
        left.iter().rev().for_each(|&first| open.waiting[turn.entrant].push_front(first));
        open.turns_in_hand -= 1;
        open.spent += time;
        self.has_news = true;
        self.paces[turn.entrant] = time / done.len().max(1) as u32;

        if self.next > self.end {
            self.open.retain(|open| open.chunk.first < self.end);
            self.open.iter_mut().for_each(|open| open.end_at(self.end));
        }
    }

    /// Whether all passes over the oldest chunk are made.
    pub fn has_finished(&mut self) -> bool {
        self.open.front_mut().is_some_and(|open| {
            open.advance(self.entrants, self.policy.repeats());
            open.is_idle()
        })
    }

    pub fn take_finished(&mut self) -> Option<Chunk> {
        self.has_finished().then(|| self.open.pop_front())?.map(|open| open.chunk)
    }

    /// All that has been attempted and not yet taken, if that has grown since this was last called and
    /// would take a while to attempt again.
    pub fn news(&mut self) -> Option<Unwritten> {
        let spent: Duration = self.open.iter().map(|open| open.spent).sum();
        let open = self.open.iter().flat_map(|open| open.chunk.unwritten());
        let attempted = open.filter(|(_, row)| row.iter().any(|passes| passes.count() > 0));
        (std::mem::take(&mut self.has_news) && spent >= WORTH_SAVING)
            .then(|| attempted.chain(self.restored.clone()).collect())
    }

    /// Ends the work. Returns the instances that every entrant has attempted at least once, up to the first gap.
    pub fn close(&mut self) -> Vec<Chunk> {
        let (batch, mut has_gap) = (self.batch(), false);
        self.end = 0;
        let cut = |OpenChunk { mut chunk, .. }| {
            let len = chunk.records.len();
            chunk.cut_to_attempted(batch);
            (!std::mem::replace(&mut has_gap, chunk.records.len() < len)).then_some(chunk)
        };
        std::mem::take(&mut self.open).into_iter().map_while(cut).collect()
    }
}
