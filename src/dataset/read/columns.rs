//! Which of the named cells of a table or of JSON are which, and the instance in them.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::title::names_goal;
use super::{Account, Entry, Hints, add_once, label};
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{BoardError, Claim, Goal, Path, Size};
use crate::units::whole_number;

const LENGTH_NAMES: [&str; 7] = ["len", "depth", "move", "cost", "optimal", "dist", "step"];

pub struct Roles {
    pub start: usize,
    goal: Option<usize>,
    id: Option<usize>,
    size: Option<usize>,
    length: Option<usize>,
    path: Option<usize>,
    given_size: Option<Size>,
}

/// A column's name without what does not matter in it.
pub fn plain(name: &str) -> String {
    name.trim_matches(|c: char| c.is_whitespace() || c == '#').to_lowercase()
}

pub fn holds_board(cell: &str) -> bool {
    match Written::board_tiles(cell) {
        Err(BoardError::LeadingZeroDropped) => cell.len() >= 8,
        result => result.is_ok_and(|written| written.tiles().len() >= 4),
    }
}

impl Roles {
    /// Goes by the `names`, and by what the first `rows` hold.
    pub fn new(names: &[String], rows: &[Vec<String>], hints: &Hints, account: &mut Account) -> Result<Self> {
        let all = || 0..names.len();
        let find = |usual: &str, given: Option<&String>| -> Result<Option<usize>> {
            let name = plain(given.map_or(usual, String::as_str));
            let found: Vec<_> = all().filter(|&column| plain(&names[column]) == name).collect();
            ensure!(found.len() < 2, "two columns are called `{name}`");
            let is_missing = found.is_empty() && given.is_some();
            ensure!(!is_missing, "there is no column `{name}`; the columns are {}", names.join(", "));
            Ok(found.first().copied())
        };
        let count = |column: usize, test: fn(&str) -> bool| {
            rows.iter().filter(|row| row.get(column).is_some_and(|cell| test(cell))).count()
        };
        let most = all().map(|column| count(column, holds_board)).max().unwrap_or(0);
        let of_boards: Vec<_> = all().filter(|&column| 2 * count(column, holds_board) > most).collect();

        let start = find("start", hints.start_column.as_ref())?;
        let is_goal = |&column: &usize| {
            Some(column) != start && (names_goal(&names[column]) || plain(&names[column]) == "final")
        };
        let goal = find("goal", hints.goal_column.as_ref())?.or(of_boards.iter().copied().find(is_goal));
        let others: Vec<_> =
            of_boards.into_iter().filter(|&column| ![start, goal].contains(&Some(column))).collect();
        let found = || others.iter().map(|&column| names[column].as_str()).collect::<Vec<_>>().join(", ");
        let start = match (start, &others[..]) {
            (Some(start), _) | (None, &[start]) => start,
            (None, []) => bail!("no column of starts was found: name it with --start-column"),
            (None, _) => bail!("the columns {} hold boards: give --start-column and --goal-column", found()),
        };
        let (id, size, path) = (find("id", None)?, find("size", None)?, find("path", None)?);
        let length = find("length", hints.length_column.as_ref())?;

        for column in all().filter(|&column| ![Some(start), id].contains(&Some(column))) {
            let name = &names[column];
            let is_like_lengths = LENGTH_NAMES.iter().any(|part| plain(name).contains(part))
                && 2 * count(column, |cell| cell.parse::<u8>().is_ok()) > most;
            let what = match (others.contains(&column), is_like_lengths && length.is_none()) {
                (true, _) => "holds boards (--goal",
                (_, true) => "looks like lengths (--length",
                _ => continue,
            };
            add_once(
                &mut account.ignored,
                format!("`{name}`, which {what}-column {})", shlex::try_quote(name)?),
            );
        }
        Ok(Self { start, goal, id, size, length, path, given_size: hints.size() })
    }

    /// `cell` gives a column's text without the spaces around it.
    #[inline]
    pub fn entry<'a>(&self, cell: impl Fn(usize) -> &'a str) -> Result<Entry> {
        let filled = |column: Option<usize>| column.map(&cell).filter(|cell| !cell.is_empty());
        let (size, start) = (filled(self.size).map_or(Ok(None), size)?.or(self.given_size), cell(self.start));
        let start =
            notation::parse(start, size).map_err(|error| anyhow!("the start `{start:.80}`: {error}"))?;
        let goal = filled(self.goal).map(|text| {
            let board = || Ok::<_, anyhow::Error>(text.parse::<Goal>()?.board(start.size())?);
            board().map_err(|error| anyhow!("the goal `{text:.80}`: {error}"))
        });
        let (id, expected) =
            (filled(self.id).map(label).transpose()?, expected(filled(self.length), filled(self.path))?);
        Ok(Entry { id, start, goal: goal.transpose()?, expected })
    }
}

/// A size, or the side of a square board. A number of tiles or cells adds nothing to the board.
#[inline]
fn size(text: &str) -> Result<Option<Size>> {
    Ok(match text.parse() {
        Ok(8 | 9 | 15 | 16 | 19 | 20 | 24 | 25) => None,
        Ok(side) => Some(Size::new(side, side)?),
        Err(_) => Some(text.parse()?),
    })
}

#[inline]
fn expected(length: Option<&str>, path: Option<&str>) -> Result<Option<Claim>> {
    let path = path.map(|text| {
        let moves = text.parse::<Path>().or_else(|_| text.to_lowercase().parse());
        moves.map_err(|error| anyhow!("the path `{text:.80}`: {error}"))
    });
    let path = path.transpose()?;
    let Some(length) = length else { return Ok(path.map(Claim::Path)) };
    if length.eq_ignore_ascii_case(Claim::UNSOLVABLE) {
        ensure!(path.is_none(), "an unsolvable pair cannot have a path");
        return Ok(Some(Claim::Unsolvable));
    }
    // Data frames and spreadsheets may write a whole number as `22.0` or `2.2E+01`.
    let number = whole_number(length);
    let number = number
        .with_context(|| format!("the length `{length:.80}` is neither a whole number nor `unsolvable`"))?;
    Ok(Some(match path {
        Some(path) => Claim::counted(number, path),
        None if number == 0 => Claim::Path(Path::new()),
        None => Claim::Length(number),
    }))
}
