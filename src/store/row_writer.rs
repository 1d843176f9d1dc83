//! Writing the rows of results.csv.

use csv::ByteRecord;

use super::row::{Column, Row, columns};
use crate::check::{Attempt, Verdict};
use crate::dataset::{Label, Record};
use crate::puzzle::Claim;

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

    /// Writes a row again, with the verdict and the optimal length that it has now.
    pub fn copy(&mut self, dataset: &str, row: &Row) {
        let cell = |&column: &Column| match column {
            Column::Dataset => dataset,
            Column::Verdict => row.verdict.into(),
            Column::ConfirmedBy => row.verdict.witness().map_or("", <&str>::from),
            _ => row.text(column),
        };
        self.row.clear();
        self.row.extend(columns(1).iter().map(cell));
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
