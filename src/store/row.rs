//! results.csv has a row for each instance and entrant. These are its columns, and a row of it.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use csv::StringRecord;
use strum::{Display, EnumCount, VariantArray};

use crate::check::{Status, Verdict};
use crate::puzzle::{Claim, Instance, notation};
use crate::search::Counters;

pub const RESULTS: &str = "results.csv";

#[derive(Clone, Copy, PartialEq, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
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

pub fn columns(format_version: u32) -> &'static [Column] {
    &Column::VARIANTS[..Column::COUNT - usize::from(format_version == 1)]
}

pub fn header(columns: &[Column]) -> String {
    columns.iter().map(Column::to_string).collect::<Vec<_>>().join(",") + "\n"
}

/// A row that was read back. Its text is as the file has it, and must be made printable before it is shown.
#[derive(Clone, Debug)]
pub struct Row {
    pub(super) cells: StringRecord,
    /// By column: its place in the file.
    pub(super) places: [u16; Column::COUNT],
    pub status: Status,
    pub length: Option<u64>,
    pub verdict: Verdict,
    pub counters: Counters,
    pub time_ns: Option<u64>,
    pub optimal: Option<u64>,
}

impl Row {
    pub(super) fn empty(places: [u16; Column::COUNT]) -> Self {
        Self {
            cells: StringRecord::new(),
            places,
            status: Status::Unsupported,
            length: None,
            verdict: Verdict::Unchecked,
            counters: Counters::ZERO,
            time_ns: None,
            optimal: None,
        }
    }

    #[inline]
    pub(super) fn text(&self, column: Column) -> &str {
        self.cells.get(self.places[column as usize].into()).unwrap_or("")
    }

    #[inline]
    fn value<T: FromStr>(&self, column: Column) -> Result<T> {
        self.text(column).parse().map_err(|_| anyhow!("`{:.80}` is no {column}", self.text(column)))
    }

    #[inline]
    pub(super) fn parse(&mut self) -> Result<()> {
        let number = |column| (!self.text(column).is_empty()).then(|| self.value(column)).transpose();
        let (length, optimal, time_ns) =
            (number(Column::Length)?, number(Column::Optimal)?, number(Column::TimeNs)?);
        (self.length, self.optimal) = (length, optimal);
        // Formats 1 and 2 have 0 for a row that was not timed.
        self.time_ns = time_ns.filter(|&time| time > 0);
        self.status = self.value(Column::Status)?;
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

    /// Its answer, if it has one.
    pub(super) fn claim(&self) -> Result<Option<Claim>> {
        Ok(match (self.status, self.length) {
            (Status::Unsolvable, _) => Some(Claim::Unsolvable),
            (_, Some(length @ 1..)) if self.path().is_empty() => Some(Claim::Length(length)),
            (_, Some(length)) => Some(Claim::counted(length, self.value(Column::Path)?)),
            (_, None) => None,
        })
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
