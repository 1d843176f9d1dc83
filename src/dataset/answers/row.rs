//! One row of a file of answers, as it is written.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::dataset::read::{self, Fields, Place};
use crate::dataset::{Label, Record};
use crate::puzzle::notation::Written;
use crate::puzzle::{Board, Claim, Instance, Notation};
use crate::search::Counters;
use crate::units::{read_count, read_decimal};

/// A board's tiles in reading order. Only the instance says what shape they have.
pub type Tiles = SmallVec<[u8; 32]>;

#[derive(Clone, Serialize, Deserialize)]
pub struct AnswerRow {
    pub place: Place,
    pub id: Option<Label>,
    /// Nothing where a board is missing or cannot be read.
    pub start: Option<Tiles>,
    goal: Option<Tiles>,
    length: Option<String>,
    pub path: Option<String>,
    pub flaw: Option<String>,
    time_ns: Option<u64>,
    counters: Counters,
}

/// What a file has for one instance.
pub struct Reported {
    pub answer: Said,
    pub time_ns: Option<u64>,
    pub counters: Counters,
}

pub enum Said {
    Claim(Claim),
    GaveUp,
    /// With the reason.
    Nothing(String),
}

impl Reported {
    pub fn missing() -> Self {
        Self {
            answer: Said::Nothing("the file has no row for it".to_owned()),
            time_ns: None,
            counters: Counters::ZERO,
        }
    }
}

fn nanoseconds(seconds: &str) -> Option<u64> {
    let time = Duration::try_from_secs_f64(read_decimal(seconds)?).ok()?;
    Some(u64::try_from(time.as_nanos()).ok()?.max(1))
}

/// A row's time or count that cannot be read.
pub fn unread_figure<'a>(fields: &Fields<'a>) -> Option<&'a str> {
    let mut counts = [fields.expanded, fields.generated].into_iter().flatten();
    let time = fields.seconds.filter(|text| nanoseconds(text).is_none());
    time.or_else(|| counts.find(|text| read_count(text).is_none()))
}

/// Data frames write a whole id as `7.0` once its column has a gap.
pub fn plain_id(id: &Label) -> &str {
    let whole = id.as_str().strip_suffix(".0");
    whole.filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id.as_str())
}

impl AnswerRow {
    #[inline]
    pub fn of(fields: Fields) -> Self {
        let tiles = |text: Option<&str>| Some(Tiles::from_slice(Written::board_tiles(text?).ok()?.tiles()));
        let counter = |text: Option<&str>| text.and_then(read_count).unwrap_or(0);
        Self {
            place: fields.place,
            id: fields.id.map(Label::new),
            start: tiles(fields.start.as_deref()),
            goal: tiles(fields.goal.as_deref()),
            length: fields.length.map(str::to_owned),
            path: fields.path.map(str::to_owned),
            time_ns: fields.seconds.and_then(nanoseconds),
            counters: Counters {
                expanded: counter(fields.expanded),
                generated: counter(fields.generated),
                stored: 0,
            },
            flaw: fields.flaw,
        }
    }

    pub fn has_answer(&self) -> bool {
        self.length.is_some() || self.path.is_some()
    }

    /// Whether the boards that it has are the instance's.
    #[inline]
    pub fn has_boards_of(&self, instance: Instance) -> bool {
        let is_it = |tiles: &Option<Tiles>, board: Board| {
            tiles.as_ref().is_none_or(|tiles| board.tiles().eq(tiles.iter().copied()))
        };
        is_it(&self.start, instance.start()) && is_it(&self.goal, instance.goal())
    }

    /// Whether all that it says of its instance is true of this one.
    #[inline]
    pub fn is_surely_for(&self, record: &Record) -> bool {
        (self.id.is_some() || self.start.is_some())
            && self.id.as_ref().is_none_or(|id| plain_id(id) == plain_id(&record.id))
            && self.has_boards_of(record.instance)
    }

    #[inline]
    pub fn read(&self, instance: Instance, notation: Notation) -> Reported {
        Reported { answer: self.said(instance, notation), time_ns: self.time_ns, counters: self.counters }
    }

    fn said(&self, instance: Instance, notation: Notation) -> Said {
        let nothing = |reason: &dyn std::fmt::Display| Said::Nothing(format!("{}: {reason}", self.place));
        let [length, path] = [&self.length, &self.path].map(|cell| match cell.as_deref() {
            Some("-1" | "-1.0") => Some(Claim::UNSOLVABLE),
            cell => cell.filter(|text| !read::is_missing(text)),
        });
        if let Some(flaw) = &self.flaw {
            return nothing(flaw);
        } else if [length, path].into_iter().flatten().any(|cell| cell.eq_ignore_ascii_case(Claim::GAVE_UP)) {
            return Said::GaveUp;
        }
        match read::claim(length, path, notation, instance) {
            Ok(Some(claim)) => Said::Claim(claim),
            // An empty cell is the only way that most programs write a path of no moves.
            Ok(None) if instance.start() == instance.goal() && !self.has_answer() => {
                Said::Claim(Claim::of_length(0))
            }
            Ok(None) => nothing(&"it has no path and no length"),
            Err(error) => nothing(&error),
        }
    }
}
