//! results.csv: a row for each instance and entrant.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use csv::{ByteRecord, StringRecord};
use strum::{Display, EnumCount, VariantArray};

use super::Manifest;
use crate::check::{Attempt, Status, Verdict, Witness};
use crate::dataset::{Label, Record};
use crate::puzzle::{Claim, Instance, notation};
use crate::search::Counters;

pub const RESULTS: &str = "results.csv";

#[derive(Clone, Copy, PartialEq, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Column {
    Dataset,
    Id,
    Size,
    Start,
    Goal,
    Algorithm,
    Status,
    Length,
    Path,
    Verdict,
    Expanded,
    Generated,
    Stored,
    TimeNs,
    ConfirmedBy,
    /// Not in format 1.
    Optimal,
}

fn columns(format_version: u32) -> &'static [Column] {
    &Column::VARIANTS[..Column::COUNT - usize::from(format_version == 1)]
}

pub fn header(format_version: u32) -> String {
    columns(format_version).iter().map(Column::to_string).collect::<Vec<_>>().join(",") + "\n"
}

pub struct RowWriter {
    csv: csv::Writer<Vec<u8>>,
    row: ByteRecord,
    columns: usize,
}

impl RowWriter {
    pub fn new(format_version: u32) -> Self {
        let columns = columns(format_version).len();
        Self { csv: csv::Writer::from_writer(Vec::new()), row: ByteRecord::new(), columns }
    }

    /// Writes an instance's rows: for each entrant, its name, its attempt and the verdict on that.
    #[inline]
    pub fn write<'a>(
        &mut self,
        dataset: &Label,
        record: &Record,
        optimal: Option<u64>,
        attempts: impl Iterator<Item = (&'a str, Attempt, Verdict)>,
    ) {
        self.row.clear();
        self.row.push_field(dataset.as_str().as_bytes());
        record.push_cells(&mut self.row);
        for (name, Attempt { outcome, counters, time_ns }, verdict) in attempts {
            let row = &mut self.row;
            row.truncate(Column::Algorithm as usize);
            row.push_field(name.as_bytes());
            row.push_field(<&str>::from(outcome.status()).as_bytes());
            Claim::push_cells(outcome.claim(), "", row);
            row.push_field(<&str>::from(verdict).as_bytes());
            for number in [counters.expanded, counters.generated, counters.stored, time_ns] {
                row.push_field(itoa::Buffer::new().format(number).as_bytes());
            }
            row.push_field(verdict.witness().map_or("", <&str>::from).as_bytes());
            self.end_row(optimal);
        }
    }

    pub fn copy(&mut self, row: &Row) {
        self.row.clear();
        self.row.extend(columns(1).iter().map(|&column| row.text(column)));
        self.end_row(row.optimal);
    }

    #[inline]
    fn end_row(&mut self, optimal: Option<u64>) {
        let mut digits = itoa::Buffer::new();
        self.row.push_field(optimal.map_or("", |length| digits.format(length)).as_bytes());
        self.row.truncate(self.columns);
        self.csv.write_byte_record(&self.row).expect("memory can be written to");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.csv.into_inner().expect("memory can be written to")
    }
}

/// A row that was read back. Its text is as the file has it, and must be made printable before it is shown.
#[derive(Clone, Debug)]
pub struct Row {
    cells: StringRecord,
    /// By column: its place in the file.
    places: [u16; Column::COUNT],
    pub status: Status,
    pub length: Option<u64>,
    pub verdict: Verdict,
    pub counters: Counters,
    pub time_ns: u64,
    pub optimal: Option<u64>,
}

impl Row {
    #[inline]
    fn text(&self, column: Column) -> &str {
        self.cells.get(self.places[column as usize].into()).unwrap_or("")
    }

    #[inline]
    fn value<T: FromStr>(&self, column: Column) -> Result<T> {
        self.text(column).parse().map_err(|_| anyhow!("`{:.80}` is no {column}", self.text(column)))
    }

    #[inline]
    fn parse(&mut self) -> Result<()> {
        let length = |column| (!self.text(column).is_empty()).then(|| self.value(column)).transpose();
        (self.length, self.optimal) = (length(Column::Length)?, length(Column::Optimal)?);
        (self.status, self.time_ns) = (self.value(Column::Status)?, self.value(Column::TimeNs)?);
        self.verdict = match self.value(Column::Verdict)? {
            Verdict::Ok(_) => Verdict::Ok(self.value(Column::ConfirmedBy)?),
            verdict => verdict,
        };
        self.counters = Counters {
            expanded: self.value(Column::Expanded)?,
            generated: self.value(Column::Generated)?,
            stored: self.value(Column::Stored)?,
        };
        Ok(())
    }

    pub fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }

    pub fn dataset(&self) -> &str {
        self.text(Column::Dataset)
    }

    pub fn id(&self) -> &str {
        self.text(Column::Id)
    }

    pub fn entrant(&self) -> &str {
        self.text(Column::Algorithm)
    }

    pub fn path(&self) -> &str {
        self.text(Column::Path)
    }

    /// The id, the size and the boards, as they are written.
    #[inline]
    pub fn key(&self) -> [&str; 4] {
        [Column::Id, Column::Size, Column::Start, Column::Goal].map(|column| self.text(column))
    }

    pub fn instance(&self) -> Option<Instance> {
        let board = |column| notation::parse(self.text(column), self.value(Column::Size).ok()).ok();
        Instance::new(board(Column::Start)?, board(Column::Goal)?).ok()
    }

    /// Whether it has an answer that is not known to be wrong.
    #[inline]
    pub fn is_right(&self) -> bool {
        self.status.is_answer() && !self.verdict.blames_solver()
    }

    /// Whether that answer is a path, or its length.
    #[inline]
    pub fn is_solved(&self) -> bool {
        self.is_right() && self.status == Status::Solved
    }

    /// The answer in a few words.
    pub fn answer(&self) -> String {
        self.length.map_or_else(
            || self.status.to_string(),
            |length| format!("{length} {:.200}", self.path()).trim_end().to_owned(),
        )
    }
}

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
        let first = Row {
            cells: StringRecord::new(),
            places,
            status: Status::Unsupported,
            length: None,
            verdict: Verdict::Unchecked,
            counters: Counters::ZERO,
            time_ns: 0,
            optimal: None,
        };
        let mut rows = Self { csv, name, run, buffer: vec![first], group_len: 0, has_next: false };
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
