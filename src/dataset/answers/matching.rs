//! Which row of a file of answers is for which instance. No row answers two instances.

use std::collections::BTreeSet;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::row::{AnswerRow, Tiles, plain_id};
use crate::dataset::Record;
use crate::dataset::spool::Spool;

pub enum Matching {
    /// Every row is for an instance, in the instances' order, so that nothing has to be held in memory.
    InOrder(Spool<AnswerRow>),
    /// By instance, the place of its row. Then the places of the rows that are for none.
    Sorted { rows: Vec<AnswerRow>, places: Vec<Option<usize>>, left_over: Vec<usize> },
}

impl Matching {
    pub fn new<R: Iterator<Item = Result<Record>>>(
        rows: Spool<AnswerRow>,
        records: impl Fn() -> R,
    ) -> Result<Self> {
        if are_in_order(&rows, records())? {
            return Ok(Self::InOrder(rows));
        }
        let rows = rows.iter().collect::<Result<Vec<_>>>()?;
        let mut pool = Pool::new(&rows);
        // A row that has both an instance's id and its boards must not go to an earlier twin.
        let sure = records().map(|record| Ok(pool.take_by_id(&record?)));
        let mut places = sure.collect::<Result<Vec<_>>>()?;
        for (place, record) in places.iter_mut().zip(records()) {
            if place.is_none() {
                *place = pool.take_by_boards(&record?);
            }
        }
        let left_over = (0..rows.len()).filter(|&place| !pool.is_taken[place]).collect();
        Ok(Self::Sorted { rows, places, left_over })
    }

    /// Each instance with its row. The records must be those that it was made with.
    pub fn pairs<'a>(
        &'a self,
        records: impl Iterator<Item = Result<Record>> + Send + 'a,
    ) -> Box<dyn Iterator<Item = Result<(Record, Option<AnswerRow>)>> + Send + 'a> {
        match self {
            Self::Sorted { rows, places, .. } => {
                let rows = places.iter().map(|place| place.map(|place| rows[place].clone()));
                Box::new(records.zip(rows).map(|(record, row)| Ok((record?, row))))
            }
            Self::InOrder(rows) => {
                let mut rows = rows.iter().peekable();
                Box::new(records.map(move |record| {
                    let record = record?;
                    let row = rows.next_if(|row| row.as_ref().map_or(true, |row| row.is_surely_for(&record)));
                    Ok((record, row.transpose()?))
                }))
            }
        }
    }

    pub fn left_over(&self) -> Vec<&AnswerRow> {
        match self {
            Self::InOrder(_) => Vec::new(),
            Self::Sorted { rows, left_over, .. } => left_over.iter().map(|&place| &rows[place]).collect(),
        }
    }
}

fn are_in_order(rows: &Spool<AnswerRow>, mut records: impl Iterator<Item = Result<Record>>) -> Result<bool> {
    for row in rows.iter() {
        let row = row?;
        let found = records.find(|record| record.as_ref().map_or(true, |record| row.is_surely_for(record)));
        if found.transpose()?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The rows that have not been matched yet.
struct Pool<'a> {
    rows: &'a [AnswerRow],
    is_taken: Vec<bool>,
    /// The hash of a row's id or start, and its place.
    by_id: BTreeSet<(u64, usize)>,
    by_start: BTreeSet<(u64, usize)>,
}

fn id_hash(row: &AnswerRow) -> Option<u64> {
    row.id.as_ref().map(|id| xxh3_64(plain_id(id).as_bytes()))
}

fn start_hash(row: &AnswerRow) -> Option<u64> {
    row.start.as_deref().map(xxh3_64)
}

impl<'a> Pool<'a> {
    fn new(rows: &'a [AnswerRow]) -> Self {
        let index = |hash: fn(&AnswerRow) -> Option<u64>| {
            rows.iter().enumerate().filter_map(|(place, row)| Some((hash(row)?, place))).collect()
        };
        Self { rows, is_taken: vec![false; rows.len()], by_id: index(id_hash), by_start: index(start_hash) }
    }

    fn take_by_id(&mut self, record: &Record) -> Option<usize> {
        let place = places(&self.by_id, plain_id(&record.id).as_bytes())
            .find(|&place| self.rows[place].is_surely_for(record))?;
        Some(self.take(place))
    }

    /// Its id may be of another numbering.
    fn take_by_boards(&mut self, record: &Record) -> Option<usize> {
        let start: Tiles = record.instance.start().tiles().collect();
        let place =
            places(&self.by_start, &start).find(|&place| self.rows[place].has_boards_of(record.instance))?;
        Some(self.take(place))
    }

    fn take(&mut self, place: usize) -> usize {
        let row = &self.rows[place];
        for (index, hash) in [(&mut self.by_id, id_hash(row)), (&mut self.by_start, start_hash(row))] {
            if let Some(hash) = hash {
                index.remove(&(hash, place));
            }
        }
        self.is_taken[place] = true;
        place
    }
}

/// The places of the rows that may have this key, in the file's order.
fn places(index: &BTreeSet<(u64, usize)>, key: &[u8]) -> impl Iterator<Item = usize> {
    let hash = xxh3_64(key);
    index.range((hash, 0)..=(hash, usize::MAX)).map(|&(_, place)| place)
}
