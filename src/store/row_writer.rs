//! Writing the rows of results.csv.

use csv::ByteRecord;
use strum::VariantArray;

use super::row::{Column, Row};
use crate::check::{Attempt, Verdict};
use crate::dataset::{Label, Record};
use crate::puzzle::Claim;

pub struct RowWriter {
    csv: csv::Writer<Vec<u8>>,
    row: ByteRecord,
}

impl RowWriter {
    pub fn new() -> Self {
        Self { csv: csv::Writer::from_writer(Vec::new()), row: ByteRecord::new() }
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
        for (name, Attempt { outcome, counters, time_ns, .. }, verdict) in attempts {
            let row = &mut self.row;
            row.truncate(Column::Algorithm as usize);
            row.push_field(name.as_bytes());
            row.push_field(<&str>::from(outcome.status()).as_bytes());
            Claim::push_cells(outcome.claim(), "", row);
            row.push_field(<&str>::from(verdict).as_bytes());
            for number in [Some(counters.expanded), Some(counters.generated), Some(counters.stored), time_ns]
            {
                push_number(row, number);
            }
            row.push_field(verdict.witness().map_or("", <&str>::from).as_bytes());
            push_number(row, optimal);
            self.end_row();
        }
    }

    /// Writes a row again, with the verdict and the optimal length that it has now.
    pub fn copy(&mut self, dataset: &str, row: &Row) {
        self.row.clear();
        for &column in Column::VARIANTS {
            let cells = &mut self.row;
            match column {
                Column::Dataset => cells.push_field(dataset.as_bytes()),
                Column::Verdict => cells.push_field(<&str>::from(row.verdict).as_bytes()),
                Column::ConfirmedBy => {
                    cells.push_field(row.verdict.witness().map_or("", <&str>::from).as_bytes());
                }
                Column::TimeNs => push_number(cells, row.time_ns),
                Column::Optimal => push_number(cells, row.optimal),
                _ => cells.push_field(row.text(column).as_bytes()),
            }
        }
        self.end_row();
    }

    #[inline]
    fn end_row(&mut self) {
        self.csv.write_byte_record(&self.row).expect("memory can be written to");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.csv.into_inner().expect("memory can be written to")
    }
}

#[inline]
fn push_number(row: &mut ByteRecord, number: Option<u64>) {
    let mut digits = itoa::Buffer::new();
    row.push_field(number.map_or("", |number| digits.format(number)).as_bytes());
}
