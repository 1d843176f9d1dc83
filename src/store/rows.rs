//! results.csv: a row for each instance and algorithm.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use csv::{ByteRecord, StringRecord};

use crate::check::{Ruling, Status, Verdict, Witness};
use crate::dataset::Label;
use crate::puzzle::Claim;
use crate::run::Checked;
use crate::search::Counters;

pub const RESULTS: &str = "results.csv";
pub const HEADER: [&str; 15] = [
    "dataset",
    "id",
    "size",
    "start",
    "goal",
    "algorithm",
    "status",
    "length",
    "path",
    "verdict",
    "expanded",
    "generated",
    "stored",
    "time_ns",
    "confirmed_by",
];

pub struct RowWriter {
    csv: csv::Writer<Vec<u8>>,
    row: ByteRecord,
}

impl RowWriter {
    pub fn new() -> Self {
        Self { csv: csv::Writer::from_writer(Vec::new()), row: ByteRecord::new() }
    }

    #[inline]
    pub fn write(&mut self, dataset: &Label, checked: &Checked, entrant: usize, name: &str, ruling: Ruling) {
        let (row, attempt) = (&mut self.row, checked.attempt(entrant));
        row.clear();
        row.push_field(dataset.as_str().as_bytes());
        checked.tagged.record.push_cells(row);
        row.push_field(name.as_bytes());
        row.push_field(<&str>::from(attempt.outcome.status()).as_bytes());
        Claim::push_cells(attempt.outcome.claim(), "", row);
        row.push_field(<&str>::from(ruling.verdict).as_bytes());
        let Counters { expanded, generated, stored } = attempt.counters;
        let time = if attempt.outcome.status() == Status::Unsupported { 0 } else { checked.time_ns(entrant) };
        for number in [expanded, generated, stored, time] {
            row.push_field(itoa::Buffer::new().format(number).as_bytes());
        }
        row.push_field(ruling.witness.map_or("", <&str>::from).as_bytes());
        self.csv.write_byte_record(row).expect("memory can be written to");
    }

    pub fn copy(&mut self, row: &Row) {
        self.csv.write_byte_record(row.cells.as_byte_record()).expect("memory can be written to");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.csv.into_inner().expect("memory can be written to")
    }
}

/// A row that was read back. Its text is as the file has it, and must be made printable before it is shown.
#[derive(Clone, Debug)]
pub struct Row {
    cells: StringRecord,
    pub status: Status,
    pub length: Option<u64>,
    pub verdict: Verdict,
    pub counters: Counters,
    pub time_ns: u64,
    pub witness: Option<Witness>,
}

impl Row {
    fn empty() -> Self {
        let (status, verdict) = (Status::Unsupported, Verdict::Unchecked);
        Self {
            cells: StringRecord::new(),
            status,
            length: None,
            verdict,
            counters: Counters::default(),
            time_ns: 0,
            witness: None,
        }
    }

    #[inline]
    fn parse(&mut self) -> Result<()> {
        fn cell<T: FromStr>(cells: &StringRecord, column: usize) -> Result<T> {
            cells[column].parse().map_err(|_| anyhow!("`{:.80}` is no {}", &cells[column], HEADER[column]))
        }
        fn optional<T: FromStr>(cells: &StringRecord, column: usize) -> Result<Option<T>> {
            (!cells[column].is_empty()).then(|| cell(cells, column)).transpose()
        }
        let cells = &self.cells;
        (self.status, self.length, self.verdict) = (cell(cells, 6)?, optional(cells, 7)?, cell(cells, 9)?);
        self.counters =
            Counters { expanded: cell(cells, 10)?, generated: cell(cells, 11)?, stored: cell(cells, 12)? };
        (self.time_ns, self.witness) = (cell(cells, 13)?, optional(cells, 14)?);
        Ok(())
    }

    pub fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }

    pub fn dataset(&self) -> &str {
        &self.cells[0]
    }

    pub fn id(&self) -> &str {
        &self.cells[1]
    }

    pub fn size(&self) -> &str {
        &self.cells[2]
    }

    pub fn start(&self) -> &str {
        &self.cells[3]
    }

    pub fn goal(&self) -> &str {
        &self.cells[4]
    }

    pub fn algorithm(&self) -> &str {
        &self.cells[5]
    }

    pub fn path(&self) -> &str {
        &self.cells[8]
    }

    /// The id, the size and the boards.
    #[inline]
    pub fn instance(&self) -> [&str; 4] {
        [self.id(), self.size(), self.start(), self.goal()]
    }

    /// The answer in a few words.
    pub fn answer(&self) -> String {
        self.length.map_or_else(
            || self.status.to_string(),
            |length| format!("{length} {:.200}", self.path()).trim_end().to_owned(),
        )
    }
}

/// Reads rows back, an instance at a time.
pub struct Rows {
    csv: csv::Reader<Box<dyn Read + Send>>,
    name: String,
    /// The latest instance's rows, then the first of the next, then spares.
    buffer: Vec<Row>,
    group_len: usize,
    has_next: bool,
}

impl Rows {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(RESULTS);
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::new(Box::new(crate::dataset::read::decoded(file)), folder)
    }

    pub fn new(input: Box<dyn Read + Send>, folder: &Path) -> Result<Self> {
        let name = folder.join(RESULTS).display().to_string();
        let mut csv = csv::ReaderBuilder::new().buffer_capacity(1 << 16).from_reader(input);
        let header = csv.headers().with_context(|| format!("cannot read {name}"))?;
        ensure!(
            header == HEADER[..],
            "{name} is not as a run wrote it: its first line should be {}",
            HEADER.join(",")
        );
        let mut rows = Self { csv, name, buffer: Vec::new(), group_len: 0, has_next: false };
        rows.has_next = rows.read(0)?;
        Ok(rows)
    }

    #[inline]
    fn read(&mut self, place: usize) -> Result<bool> {
        if place == self.buffer.len() {
            self.buffer.push(Row::empty());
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
                && group.iter().all(|row| row.algorithm() != next.algorithm())
                && (next.instance(), next.dataset()) == (group[0].instance(), group[0].dataset());
            if !belongs {
                return Ok(Some(&self.buffer[..self.group_len]));
            }
            self.group_len += 1;
        }
    }
}
