//! Who attempts what next.
//!
//! Instances are read into a chunk until a first pass over it has taken long enough. Then the other passes
//! follow. Within a pass the entrants take turns, so that drift hits all alike. A thread that finds no
//! turn left in the oldest chunk goes on to the next, so one hard instance keeps nobody waiting.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::chunk::{Chunk, Passes};
use super::open_chunk::{OpenChunk, Referral, Task, Turn};
use super::timing::TURN;
use super::{Entrant, Policy, Unwritten};
use crate::check::Attempt;
use crate::dataset::{Random, Record};
use crate::puzzle::Claim;

/// The most rows in a chunk, which keeps memory flat.
const MOST_ROWS: usize = 1 << 14;
/// Less work than this is quicker to do again than to keep in a checkpoint.
const WORTH_SAVING: Duration = Duration::from_millis(500);

/// What there is to work through.
pub struct Input<'a> {
    pub records: Box<dyn Iterator<Item = Result<Record>> + Send + 'a>,
    /// The place of the first of them in the whole run.
    pub first: u64,
    /// Attempts from an earlier start of the run.
    pub restored: Unwritten,
    pub given: Vec<Given<'a>>,
}

/// What a file of answers has for each of the records.
pub struct Given<'a> {
    pub entrant: usize,
    pub attempts: Box<dyn Iterator<Item = Result<Attempt>> + Send + 'a>,
}

pub struct Scheduler<'a> {
    entrants: &'a [Entrant],
    policy: Policy<'a>,
    input: Input<'a>,
    /// The place of the next record, and the one at which the work ends.
    next: u64,
    end: u64,
    open: VecDeque<OpenChunk>,
    /// By entrant: how long a batch has lately taken.
    paces: Vec<Duration>,
    has_news: bool,
    longest_set_up: Duration,
    /// Always the same, so that a run on one thread can be repeated.
    random: Random,
}

impl<'a> Scheduler<'a> {
    pub fn new(entrants: &'a [Entrant], policy: Policy<'a>, mut input: Input<'a>) -> Self {
        input.restored = input.restored.split_off(&input.first);
        Self {
            entrants,
            policy,
            next: input.first,
            input,
            end: u64::MAX,
            open: VecDeque::new(),
            paces: vec![TURN; entrants.len()],
            has_news: false,
            longest_set_up: Duration::ZERO,
            random: Random::new(0, 0),
        }
    }

    /// Chunks are made of whole batches.
    fn batch(&self) -> usize {
        self.entrants.iter().map(Entrant::batch).max().unwrap_or(1)
    }

    pub fn is_done(&self) -> bool {
        self.next >= self.end && self.open.is_empty()
    }

    /// Nothing if all that can be done for now is in other threads' hands.
    pub fn next_task(&mut self) -> Result<Option<Task>> {
        loop {
            for open in &mut self.open {
                open.advance(self.entrants, self.policy.repeats());
                if let Some(referral) = open.referral() {
                    return Ok(Some(Task::Referral(referral)));
                }
                // The entrant that is furthest behind goes next.
                let mut order: Vec<_> =
                    (0..self.entrants.len()).filter(|&entrant| !open.waiting[entrant].is_empty()).collect();
                self.random.shuffle(&mut order);
                let behind = |&entrant: &usize| open.waiting[entrant].len() * self.entrants[entrant].batch();
                if let Some(entrant) = order.into_iter().max_by_key(behind) {
                    // A whole process is a turn of its own, since its batch may be short.
                    let batch = self.entrants[entrant].batch();
                    let batches =
                        if batch > 1 { 1 } else { TURN.div_duration_f64(self.paces[entrant]) as usize };
                    return Ok(Some(Task::Turn(open.turn(entrant, batches.max(1), batch))));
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
                let is_long_enough = open.spent >= self.policy.pass_length(self.longest_set_up);
                if self.next >= self.end || is_long_enough || 2 * rows(open) > MOST_ROWS {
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
            let Some(record) = self.input.records.next() else {
                self.end = self.next;
                break;
            };
            open.chunk.records.push(record?);
            let mut restored = self.input.restored.remove(&self.next).into_iter().flatten();
            open.chunk.passes.iter_mut().for_each(|column| column.push(restored.next().unwrap_or_default()));
            for Given { entrant, attempts } in &mut self.input.given {
                let attempt = attempts.next().expect("there is one for each record")?;
                *open.chunk.passes[*entrant].last_mut().expect("it was just added") = Passes::only(attempt);
            }
            self.next += 1;
        }
        open.queue(self.entrants, old_len);
        Ok(true)
    }

    /// Takes the attempts of a turn. The batches that it did not get to wait for another.
    pub fn finish(&mut self, turn: &Turn, attempts: Vec<Attempt>, time: Duration, set_up: Duration) {
        self.longest_set_up = self.longest_set_up.max(set_up);
        let Some(open) = self.open.iter_mut().find(|open| open.chunk.first == turn.chunk) else { return };
        let batch = self.entrants[turn.entrant].batch();
        let (done, left) = turn.batches.split_at(attempts.len().div_ceil(batch));
        for (index, attempt) in done.iter().flat_map(|&first| first..first + batch).zip(attempts) {
            if !self.policy.is_timing() && attempt.outcome.is_cut_off() {
                self.end = self.end.min(turn.chunk + (index + 1).next_multiple_of(batch) as u64);
            }
            open.chunk.passes[turn.entrant][index].add(attempt);
        }
        left.iter().rev().for_each(|&first| open.waiting[turn.entrant].push_front(first));
        open.tasks_in_hand -= 1;
        open.spent += time;
        self.has_news = true;
        self.paces[turn.entrant] = time / done.len().max(1) as u32;

        if self.next > self.end {
            self.open.retain(|open| open.chunk.first < self.end);
            self.open.iter_mut().for_each(|open| open.end_at(self.end));
        }
    }

    pub fn finish_referral(&mut self, referral: &Referral, answer: Option<Claim>) {
        if let Some(open) = self.open.iter_mut().find(|open| open.chunk.first == referral.chunk) {
            open.chunk.references.insert(referral.index, answer);
            open.tasks_in_hand -= 1;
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
            .then(|| attempted.chain(self.input.restored.clone()).collect())
    }

    /// Ends the work. Returns the instances that can be checked, up to the first that cannot.
    pub fn close(&mut self) -> Vec<Chunk> {
        self.end = 0;
        let mut chunks = Vec::new();
        for OpenChunk { mut chunk, .. } in std::mem::take(&mut self.open) {
            let len = chunk.records.len();
            chunk.cut_to_checkable(self.entrants, self.batch());
            if chunks.push_mut(chunk).records.len() < len {
                break;
            }
        }
        chunks
    }
}
