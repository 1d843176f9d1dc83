//! Instances in, checked chunks out.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;

use super::chunk::{Chunk, Column, Tagged};
use super::entrant::Entrant;
use super::scheduler::{Policy, Scheduler};
use crate::progress::Progress;
use crate::search::{Budget, Goals, Setup, Table, has_table};

pub struct Pipeline {
    pub scheduler: Scheduler,
    tables: Vec<Arc<Table>>,
}

impl Pipeline {
    pub fn new(
        entrants: Vec<Entrant>,
        goals: &[Goals],
        setup: &Setup,
        budget: Arc<Budget>,
        policy: Policy,
    ) -> Self {
        let tables =
            goals.iter().filter(|goals| has_table(goals.size())).map(|&goals| setup.table(goals)).collect();
        Self { scheduler: Scheduler::new(entrants, budget, policy), tables }
    }

    /// Works through `records` a chunk at a time, until they end, the scheduler halts or `sink` has had enough.
    pub fn run(
        &mut self,
        mut records: impl Iterator<Item = Result<Tagged>>,
        warm_up: bool,
        progress: &dyn Progress,
        mut sink: impl FnMut(&Chunk) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let instances =
            |records: &[Tagged]| records.iter().map(|tagged| tagged.record.instance).collect::<Vec<_>>();
        let mut waiting = Vec::new();
        let mut fill = |waiting: &mut Vec<Tagged>, len: usize| {
            records
                .by_ref()
                .take(len.saturating_sub(waiting.len()))
                .try_for_each(|tagged| tagged.map(|tagged| waiting.push(tagged)))
        };
        if warm_up {
            fill(&mut waiting, self.scheduler.longest_chunk())?;
            self.scheduler.warm_up(instances(&waiting));
        }
        while !self.scheduler.is_halted() {
            // Half a chunk more is read, so that no small remainder is timed on its own.
            let len = self.scheduler.chunk_len();
            fill(&mut waiting, len + len / 2)?;
            let len = if waiting.len() < len + len / 2 { waiting.len() } else { len };
            if len == 0 {
                break;
            }
            let columns = self.scheduler.attempt(&instances(&waiting[..len]), progress)?;
            let finished = columns.iter().map(Column::finished).min().unwrap_or(0);
            let chunk = Chunk {
                records: &waiting[..finished],
                columns,
                entrants: &self.scheduler.entrants,
                tables: &self.tables,
            };
            if sink(&chunk)?.is_break() {
                break;
            }
            waiting.drain(..len);
        }
        Ok(())
    }
}
