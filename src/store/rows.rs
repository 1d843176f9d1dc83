//! Reading results.csv back.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use strum::{EnumCount, VariantArray};

use super::Manifest;
use super::row::{Column, RESULTS, Row, columns};
use crate::check::{Verdict, Witness};

/// Reads rows back, an instance at a time. Columns are known by their names.
pub struct Rows<'a> {
    csv: csv::Reader<Box<dyn Read + Send>>,
    name: String,
    run: Option<&'a Manifest>,
    /// The latest instance's rows, then the first of the next, then spares.
    buffer: Vec<Row>,
    group_len: usize,
    has_next: bool,
}

const ABSENT: u16 = u16::MAX;

impl<'a> Rows<'a> {
    pub fn open(folder: &Path, run: Option<&'a Manifest>) -> Result<Self> {
        let path = folder.join(RESULTS);
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::new(Box::new(crate::dataset::read::decoded(file)), folder, run)
    }

    pub(super) fn new(input: Box<dyn Read + Send>, folder: &Path, run: Option<&'a Manifest>) -> Result<Self> {
        let name = folder.join(RESULTS).display().to_string();
        let mut csv = csv::ReaderBuilder::new().buffer_capacity(1 << 16).from_reader(input);
        let header = csv.headers().with_context(|| format!("cannot read {name}"))?;
        let mut places = [ABSENT; Column::COUNT];
        for (&column, place) in Column::VARIANTS.iter().zip(&mut places) {
            let found: Vec<_> =
                (0..ABSENT).zip(header).filter(|(_, name)| *name == column.to_string()).collect();
            let is_due = columns(run.map_or(1, |run| run.format_version)).contains(&column);
            ensure!(
                !is_due || !found.is_empty(),
                "{name} is not as a run wrote it: it has no column `{column}`"
            );
            ensure!(found.len() < 2, "{name} is not as a run wrote it: it has two columns `{column}`");
            *place = found.first().map_or(ABSENT, |&(place, _)| place);
        }
        let mut rows =
            Self { csv, name, run, buffer: vec![Row::empty(places)], group_len: 0, has_next: false };
        rows.has_next = rows.read(0)?;
        Ok(rows)
    }

    #[inline]
    fn read(&mut self, place: usize) -> Result<bool> {
        if place == self.buffer.len() {
            self.buffer.push(self.buffer[0].clone());
        }
        let row = &mut self.buffer[place];
        let any =
            self.csv.read_record(&mut row.cells).with_context(|| format!("cannot read {}", self.name))?;
        if any {
            row.parse().map_err(|error| anyhow!("{}, line {}: {error}", self.name, row.line()))?;
        }
        Ok(any)
    }

    /// The rows of the next instance.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&[Row]>> {
        if !self.has_next {
            return Ok(None);
        }
        self.buffer.swap(0, self.group_len);
        self.group_len = 1;
        loop {
            self.has_next = self.read(self.group_len)?;
            let (group, next) = (&self.buffer[..self.group_len], &self.buffer[self.group_len]);
            // A dataset may hold the same instance twice, under the same id.
            let belongs = self.has_next
                && group.iter().all(|row| row.entrant() != next.entrant())
                && (next.key(), next.dataset()) == (group[0].key(), group[0].dataset());
            if !belongs {
                break;
            }
            self.group_len += 1;
        }
        let group = &mut self.buffer[..self.group_len];
        if group[0].places[Column::Optimal as usize] == ABSENT {
            let optimal = optimal_in_format_1(group, self.run);
            group.iter_mut().for_each(|row| row.optimal = optimal);
        }
        Ok(Some(group))
    }
}

/// The optimal length, as far as rows without a column for it show it.
fn optimal_in_format_1(group: &[Row], run: Option<&Manifest>) -> Option<u64> {
    let vouches = |row: &&Row| match row.verdict {
        Verdict::Ok(Witness::Table | Witness::Dataset) => true,
        Verdict::Ok(Witness::Replay) => false,
        _ => {
            let entrant = run.and_then(|run| run.entrant(row.entrant()));
            row.is_solved() && entrant.is_none_or(|entrant| entrant.promise.is_optimal())
        }
    };
    let is_disputed = group.iter().any(|row| row.verdict == Verdict::Disputed);
    group.iter().filter(vouches).filter_map(|row| row.length).min().filter(|_| !is_disputed)
}
