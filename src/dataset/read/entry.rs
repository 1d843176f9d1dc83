//! An instance as a file has it, and how named cells make one.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Account, Fields, Hints};
use crate::dataset::Label;
use crate::puzzle::notation::Written;
use crate::puzzle::{Board, Goal, Size};

/// Where something stands in a file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Place {
    Line(u64),
    /// JSON is counted in objects or boards.
    Item(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Item(number) => write!(f, "instance {number}"),
        }
    }
}

pub struct Entry {
    pub place: Place,
    pub id: Option<Label>,
    pub start: Board,
    pub goal: Option<Board>,
    /// Whether nothing but its place in a list says that it is a start.
    pub is_listed: bool,
    pub length: Option<String>,
    pub path: Option<String>,
}

/// Takes a file's entries in order.
pub type Take<'a> = dyn FnMut(Entry, &mut Account) -> Result<()> + 'a;

impl Entry {
    /// A board of plain text.
    pub fn listed(line: u64, start: Board) -> Self {
        Self {
            place: Place::Line(line),
            id: None,
            start,
            goal: None,
            is_listed: true,
            length: None,
            path: None,
        }
    }

    #[inline]
    pub fn of(fields: &Fields, hints: &Hints) -> Result<Self> {
        if let Some(flaw) = &fields.flaw {
            bail!("{flaw}");
        }
        let text = fields.start.as_deref().unwrap_or("");
        let in_start = |error| anyhow!("the start `{text:.80}`: {error}");
        let written = Written::board_tiles(text).map_err(in_start)?;
        let start =
            written.board(stated_size(fields, written.tiles().len())?.or(hints.size())).map_err(in_start)?;
        let goal = fields.goal.as_deref().map(|text| {
            let board = || Ok::<_, anyhow::Error>(text.parse::<Goal>()?.board(start.size())?);
            board().map_err(|error| anyhow!("the goal `{text:.80}`: {error}"))
        });
        let evidence = |cell: Option<&str>| cell.filter(|_| !hints.is_entered).map(str::to_owned);
        Ok(Self {
            place: fields.place,
            id: fields.id.map(label).transpose()?,
            start,
            goal: goal.transpose()?,
            is_listed: false,
            length: evidence(fields.length),
            path: evidence(fields.path),
        })
    }
}

#[inline]
pub fn label(text: &str) -> Result<Label> {
    ensure!(text.is_ascii() || !text.contains('\u{fffd}'), "the id is not UTF-8: save the file as UTF-8");
    Ok(Label::new(text))
}

/// The size that a row states for a board of so many cells, by its size or by its rows and columns.
#[inline]
fn stated_size(fields: &Fields, cells: usize) -> Result<Option<Size>> {
    let whole = fields.size.map_or(Ok(None), |text| size(text, cells))?;
    let side = |cell: Option<&str>| {
        let number =
            |text| crate::units::whole_number(text).filter(|&side| side > 0).map(|side| side as usize);
        cell.map(|text| number(text).with_context(|| format!("`{text:.40}` is no number of rows or columns")))
            .transpose()
    };
    let by_sides = match (side(fields.rows)?, side(fields.columns)?) {
        (None, None) => return Ok(whole),
        (Some(rows), Some(columns)) => Size::new(rows, columns)?,
        (Some(rows), None) => Size::new(rows, cells / rows)?,
        (None, Some(columns)) => Size::new(cells / columns, columns)?,
    };
    ensure!(whole.is_none_or(|whole| whole == by_sides), "its size is not its rows and columns, {by_sides}");
    Ok(Some(by_sides))
}

/// `3x4`, `[3, 4]`, or the side of a square board. A number of tiles or cells does not say what shape they have.
#[inline]
fn size(text: &str, cells: usize) -> Result<Option<Size>> {
    if let Ok(size) = text.parse() {
        return Ok(Some(size));
    }
    let numbers: Option<Vec<_>> =
        crate::puzzle::notation::words(text).map(|word| crate::units::whole_number(word.text)).collect();
    Ok(match numbers.as_deref() {
        Some(&[count]) if count > 5 => {
            ensure!(
                (count..=count + 1).contains(&(cells as u64)),
                "the size is {count}, but the start has {cells} cells"
            );
            None
        }
        Some(&[side]) => Some(Size::new(side as usize, side as usize)?),
        Some(&[rows, columns]) => Some(Size::new(rows as usize, columns as usize)?),
        _ => Some(text.parse()?),
    })
}
