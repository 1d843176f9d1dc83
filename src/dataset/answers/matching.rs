//! Which row of a file of answers is for which instance. No row answers two instances.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;

use super::row::{AnswerRow, Tiles, plain_id};
use crate::dataset::spool::Spool;
use crate::dataset::{Label, Record};

pub enum Matching {
    /// Every row is for an instance, in the instances' order, so that nothing has to be held in memory.
    InOrder(Spool<AnswerRow>),
    /// By instance: its row. Then the rows that are for none.
    Sorted { rows: Vec<Option<AnswerRow>>, left_over: Vec<AnswerRow> },
}

impl Matching {
    pub fn new<R: Iterator<Item = Result<Record>>>(
        rows: Spool<AnswerRow>,
        records: impl Fn() -> R,
    ) -> Result<Self> {
        if are_in_order(&rows, records())? {
            return Ok(Self::InOrder(rows));
        }
        let mut pool = Pool::new(rows.iter().collect::<Result<_>>()?);
        // A row that has both an instance's id and its boards must not go to an earlier twin.
        let sure = records().map(|record| Ok(pool.take_by_id(&record?)));
        let mut rows = sure.collect::<Result<Vec<_>>>()?;
        for (row, record) in rows.iter_mut().zip(records()) {
            if row.is_none() {
                *row = pool.take_by_boards(&record?);
            }
        }
        Ok(Self::Sorted { rows, left_over: pool.rows.into_iter().flatten().collect() })
    }

    /// Each instance with its row. The records must be those that it was made with.
    pub fn pairs<'a>(
        &'a self,
        records: impl Iterator<Item = Result<Record>> + Send + 'a,
    ) -> Box<dyn Iterator<Item = Result<(Record, Option<AnswerRow>)>> + Send + 'a> {
        match self {
            Self::Sorted { rows, .. } => {
                Box::new(records.zip(rows).map(|(record, row)| Ok((record?, row.clone()))))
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

    pub fn left_over(&self) -> &[AnswerRow] {
        if let Self::Sorted { left_over, .. } = self { left_over } else { &[] }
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

/// The rows that have not been matched yet, with their places by id and by start.
struct Pool {
    rows: Vec<Option<AnswerRow>>,
    by_id: HashMap<Label, VecDeque<usize>>,
    by_start: HashMap<Tiles, VecDeque<usize>>,
}

impl Pool {
    fn new(rows: Vec<AnswerRow>) -> Self {
        let (mut by_id, mut by_start) = (HashMap::<_, VecDeque<_>>::new(), HashMap::<_, VecDeque<_>>::new());
        for (place, row) in rows.iter().enumerate() {
            if let Some(id) = &row.id {
                by_id.entry(Label::new(plain_id(id))).or_default().push_back(place);
            }
            if let Some(start) = &row.start {
                by_start.entry(start.clone()).or_default().push_back(place);
            }
        }
        Self { rows: rows.into_iter().map(Some).collect(), by_id, by_start }
    }

    fn take_by_id(&mut self, record: &Record) -> Option<AnswerRow> {
        take_first(&mut self.rows, self.by_id.get_mut(&Label::new(plain_id(&record.id)))?, record)
    }

    /// Its id may be of another numbering.
    fn take_by_boards(&mut self, record: &Record) -> Option<AnswerRow> {
        let start: Tiles = record.instance.start().tiles().collect();
        take_first(&mut self.rows, self.by_start.get_mut(&start)?, record)
    }
}

fn take_first(
    rows: &mut [Option<AnswerRow>],
    places: &mut VecDeque<usize>,
    record: &Record,
) -> Option<AnswerRow> {
    while places.pop_front_if(|&mut place| rows[place].is_none()).is_some() {}
    let fits = |&place: &usize| rows[place].as_ref().is_some_and(|row| row.has_boards_of(record.instance));
    let place = places.remove(places.iter().position(fits)?)?;
    rows[place].take()
}
