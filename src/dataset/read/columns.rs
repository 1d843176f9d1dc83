//! Which of the named cells of a table or of JSON are which.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

use super::account::has_board;
use super::title::{may_name_goal, names_goal};
use super::{Account, Hint, Hints, Place};
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{BoardError, MAX_CELLS, spells_moves};
use crate::units::whole_number;

/// Parts of the names that only word a remark on an ignored column.
const LENGTH_NAMES: [&str; 7] = ["len", "depth", "move", "cost", "optimal", "dist", "step"];
const PATH_NAMES: [&str; 7] = ["path", "solution", "move", "step", "action", "answer", "plan"];

/// Beside an answer's id, a column of boards with another name may be where its path ends.
const START_NAMES: [&str; 7] = ["board", "puzzle", "state", "instance", "input", "scramble", "tiles"];

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Instances,
    Answers,
}

/// The cells of a row that have a role. An empty cell is nothing.
pub struct Fields<'a> {
    pub place: Place,
    /// Why the row cannot be read, whatever is in its cells.
    pub flaw: Option<String>,
    pub id: Option<&'a str>,
    pub start: Option<Cow<'a, str>>,
    pub goal: Option<Cow<'a, str>>,
    pub size: Option<&'a str>,
    pub rows: Option<&'a str>,
    pub columns: Option<&'a str>,
    pub length: Option<&'a str>,
    pub path: Option<&'a str>,
    pub seconds: Option<&'a str>,
    pub expanded: Option<&'a str>,
    pub generated: Option<&'a str>,
}

/// Takes a file's rows in order.
pub type TakeFields<'a> = dyn FnMut(Fields, &mut Account) -> Result<()> + 'a;

/// One of a header's columns, or all those that hold a board's tiles.
#[derive(Clone, PartialEq)]
pub struct Column {
    pub name: String,
    cells: Vec<usize>,
}

impl Column {
    /// Columns that are numbered under one name, such as `p0` to `p8`, are one if some row has a board in them.
    pub fn all(names: &[String], rows: &[Vec<String>]) -> Vec<Self> {
        let stem = |name: &String| name.replace(|c: char| c.is_ascii_digit(), "");
        let (mut columns, mut first) = (Vec::new(), 0);
        for run in names.chunk_by(|a, b| a != b && stem(a) == stem(b)) {
            let name = stem(&run[0]).trim_matches(|c: char| !c.is_alphabetic()).to_owned();
            let together =
                Self { name, cells: reading_order(run).iter().map(|place| first + place).collect() };
            if (4..=MAX_CELLS).contains(&run.len())
                && rows.iter().any(|row| holds_board(&together.text_in(row)))
            {
                columns.push(together);
            } else {
                columns.extend(
                    (first..).zip(run).map(|(cell, name)| Self { name: name.clone(), cells: vec![cell] }),
                );
            }
            first += run.len();
        }
        columns
    }

    #[inline]
    fn text<'a>(&self, cell: impl Fn(usize) -> &'a str) -> Cow<'a, str> {
        if let [only] = self.cells[..] {
            return cell(only).into();
        }
        // Data frames write a tile as `4.0` once a column has a gap.
        let tile = |text: &'a str| match text.contains(['.', '+']).then(|| whole_number(text)).flatten() {
            Some(tile) => Cow::Owned(tile.to_string()),
            None => text.into(),
        };
        let tiles: Vec<_> = self.cells.iter().map(|&place| tile(cell(place))).collect();
        tiles.join(" ").trim().to_owned().into()
    }

    pub fn text_in<'a>(&self, row: &'a [String]) -> Cow<'a, str> {
        self.text(|place| row.get(place).map_or("", String::as_str))
    }
}

/// Programs that sort names put `p10` before `p2`. Names that do not count the cells, such as `r1c0`, keep their order.
fn reading_order(names: &[String]) -> Vec<usize> {
    let number = |place: usize| names[place].trim_matches(|c: char| !c.is_ascii_digit()).parse::<u8>().ok();
    let written: Vec<_> = (0..names.len()).collect();
    let mut sorted = written.clone();
    sorted.sort_by_key(|&place| number(place));
    let follows = |pair: &[usize]| number(pair[0]).zip(number(pair[1])).is_some_and(|(a, b)| b - a == 1);
    if sorted.windows(2).all(follows) { sorted } else { written }
}

/// A column's name without what does not matter in it.
pub fn plain(name: &str) -> String {
    name.trim().to_lowercase()
}

pub fn holds_board(cell: &str) -> bool {
    match Written::board_tiles(cell) {
        Err(BoardError::LeadingZeroDropped) => cell.len() >= 8,
        result => result.is_ok_and(|written| written.tiles().len() >= 4),
    }
}

/// The columns that have no role yet, with the first rows under them.
struct Unclaimed<'a> {
    columns: Vec<Column>,
    names: &'a [String],
    rows: &'a [Vec<String>],
    /// The most boards that any column holds.
    most_boards: usize,
}

impl Unclaimed<'_> {
    fn count(&self, column: &Column, test: impl Fn(&str) -> bool) -> usize {
        self.rows.iter().filter(|row| test(&column.text_in(row))).count()
    }

    fn holds_boards(&self, column: &Column) -> bool {
        2 * self.count(column, holds_board) > self.most_boards
    }

    fn take_if(&mut self, test: impl Fn(&Self, &Column) -> bool) -> Option<Column> {
        let place = self.columns.iter().position(|column| test(self, column))?;
        Some(self.columns.remove(place))
    }

    fn take(&mut self, name: &str) -> Result<Option<Column>> {
        let is_it = |_: &Self, column: &Column| plain(&column.name) == plain(name);
        let column = self.take_if(is_it);
        ensure!(self.take_if(is_it).is_none(), "two columns are called `{name}`");
        Ok(column)
    }

    /// The column that an option names, or else the one with the usual name. The option may be meant for another file.
    fn take_given(
        &mut self,
        hint: Hint,
        given: Option<&String>,
        usual: &str,
        account: &mut Account,
    ) -> Result<Option<Column>> {
        let Some(given) = given else { return self.take(usual) };
        if let Some(column) = self.take(given)? {
            account.hints.note(hint);
            return Ok(Some(column));
        }
        account.hints.note_unused(hint, self.missing(given));
        self.take(usual)
    }

    fn missing(&self, name: &str) -> String {
        format!("there is no column `{name}`; the columns are {}", self.names.join(", "))
    }

    /// The one column of boards that is left.
    fn take_starts(&mut self, content: Content) -> Result<Option<Column>> {
        let of_boards: Vec<_> = self.columns.iter().filter(|column| self.holds_boards(column)).collect();
        let names = of_boards.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
        match (of_boards.len(), content) {
            (1, _) => Ok(self.take_if(Self::holds_boards)),
            (0, Content::Instances) => bail!("no column of starts was found: name it with --start-column"),
            (_, Content::Instances) => {
                bail!("the columns {names} hold boards: give --start-column and --goal-column")
            }
            (_, Content::Answers) => Ok(None),
        }
    }

    /// What an ignored column may be, if that could matter, and the option that would use it.
    fn guess(&self, column: &Column, roles: &Roles) -> Option<(&'static str, Hint)> {
        let is_called = |parts: &[&str]| parts.iter().any(|part| plain(&column.name).contains(part));
        let filled = self.count(column, |cell| !cell.is_empty());
        let mostly = |test: fn(&str) -> bool| 2 * self.count(column, test) > filled;
        if self.holds_boards(column) {
            Some(("holds boards", if roles.start.is_some() { Hint::GoalColumn } else { Hint::StartColumn }))
        } else if mostly(spells_moves)
            || (is_called(&PATH_NAMES) && mostly(|cell| notation::words(cell).nth(1).is_some()))
        {
            Some(("looks like paths", Hint::PathColumn))
        } else if roles.length.is_none()
            && is_called(&LENGTH_NAMES)
            && mostly(|cell| cell.parse::<u8>().is_ok())
        {
            Some(("looks like lengths", Hint::LengthColumn))
        } else {
            None
        }
    }
}

#[derive(Default)]
pub struct Roles {
    pub start: Option<Column>,
    goal: Option<Column>,
    id: Option<Column>,
    size: Option<Column>,
    rows: Option<Column>,
    columns: Option<Column>,
    length: Option<Column>,
    path: Option<Column>,
    seconds: Option<Column>,
    expanded: Option<Column>,
    generated: Option<Column>,
    /// Those that are ignored and have not been named as such. They are watched for boards.
    unnamed: Vec<Column>,
}

impl Roles {
    /// Goes by the `names`, and by what the first `rows` hold. `usual_start` is the name of the starts' column.
    pub fn new(
        names: &[String],
        rows: &[Vec<String>],
        usual_start: &str,
        content: Content,
        hints: &Hints,
        account: &mut Account,
    ) -> Result<Self> {
        let mut left = Unclaimed { columns: Column::all(names, rows), names, rows, most_boards: 0 };
        left.most_boards =
            left.columns.iter().map(|column| left.count(column, holds_board)).max().unwrap_or(0);
        let is_ignored = |usual| content == Content::Answers && holds_right_answers(usual, names, hints);
        let mut roles = Self {
            start: left.take_given(Hint::StartColumn, hints.start_column.as_ref(), usual_start, account)?,
            goal: left.take_given(Hint::GoalColumn, hints.goal_column.as_ref(), "goal", account)?,
            id: left.take("id")?,
            ..Self::default()
        };
        if !is_ignored("length") {
            roles.length =
                left.take_given(Hint::LengthColumn, hints.length_column.as_ref(), "length", account)?;
        }
        if !is_ignored("path") {
            roles.path = left.take_given(Hint::PathColumn, hints.path_column.as_ref(), "path", account)?;
        }
        if content == Content::Instances {
            for (given, found) in [(&hints.start_column, &roles.start), (&hints.goal_column, &roles.goal)] {
                if let (Some(given), None) = (given, found) {
                    bail!(left.missing(given));
                }
            }
            roles.take_size(&mut left)?;
        } else {
            (roles.seconds, roles.expanded) = (left.take("seconds")?, left.take("expanded")?);
            roles.generated = left.take("generated")?;
        }
        roles.take_boards(&mut left, content)?;

        for column in &left.columns {
            // The other reading of this file has a use for its answers.
            let guess =
                left.guess(column, &roles).filter(|&(_, hint)| !hints.is_entered || hint == Hint::GoalColumn);
            if let Some((what, hint)) = guess {
                let (name, quoted) = (&column.name, shlex::try_quote(&column.name)?);
                account.ignore(format!("the column `{name}`, which {what} (--{hint} {quoted})"));
            } else if content == Content::Instances {
                roles.unnamed.push(column.clone());
            }
        }
        Ok(roles)
    }

    /// Finds the start and the goal where they do not have their usual names.
    fn take_boards(&mut self, left: &mut Unclaimed, content: Content) -> Result<()> {
        let may_be_goal = |column: &Column| {
            let is_where_path_ends = content == Content::Answers
                && ["final", "end"].iter().any(|word| plain(&column.name).starts_with(word));
            !is_where_path_ends && (may_name_goal(&column.name) || plain(&column.name) == "g")
        };
        if self.goal.is_none() {
            self.goal = left
                .take_if(|left, column| may_be_goal(column) && left.holds_boards(column))
                .or_else(|| left.take_if(|_, column| may_be_goal(column) && names_goal_board(&column.name)));
        }
        if self.start.is_none() && content == Content::Answers {
            self.start = left.take_if(|left, column| names_start(&column.name) && left.holds_boards(column));
        }
        if self.start.is_none() && (content == Content::Instances || self.id.is_none()) {
            self.start = left.take_starts(content)?;
        }
        Ok(())
    }

    fn take_size(&mut self, left: &mut Unclaimed) -> Result<()> {
        self.size = left.take("size")?.or(left.take("shape")?);
        self.rows = left.take("rows")?;
        self.columns = left.take("columns")?.or(left.take("cols")?);
        // A width without a height may be a beam's.
        if ["width", "height"]
            .iter()
            .all(|side| left.columns.iter().any(|column| plain(&column.name) == *side))
        {
            self.rows = self.rows.take().or(left.take("height")?);
            self.columns = self.columns.take().or(left.take("width")?);
        }
        Ok(())
    }

    pub fn has_answers(&self) -> bool {
        (self.id.is_some() || self.start.is_some()) && (self.path.is_some() || self.length.is_some())
    }

    /// `cell` gives a cell's text without the spaces around it.
    #[inline]
    pub fn fields<'a>(
        &mut self,
        place: Place,
        cell: impl Fn(usize) -> &'a str,
        account: &mut Account,
    ) -> Fields<'a> {
        for column in self.unnamed.extract_if(.., |column| has_board(&column.text(&cell))) {
            account.ignore(format!("the column `{}`, which has a board at {place}", column.name));
        }
        let one =
            |column: &Option<Column>| Some(cell(column.as_ref()?.cells[0])).filter(|text| !text.is_empty());
        let board =
            |column: &Option<Column>| Some(column.as_ref()?.text(&cell)).filter(|text| !text.is_empty());
        Fields {
            place,
            flaw: None,
            id: one(&self.id),
            start: board(&self.start),
            goal: board(&self.goal),
            size: one(&self.size),
            rows: one(&self.rows),
            columns: one(&self.columns),
            length: one(&self.length),
            path: one(&self.path),
            seconds: one(&self.seconds),
            expanded: one(&self.expanded),
            generated: one(&self.generated),
        }
    }
}

/// Whether the column `length` or `path` of a file of answers is the right answer, and not the entrant's. It is where
/// an option names another column for the entrant's.
fn holds_right_answers(usual: &str, names: &[String], hints: &Hints) -> bool {
    let has = |wanted: &str| names.iter().any(|name| plain(name) == plain(wanted));
    let named_length = hints.length_column.as_deref().filter(|name| has(name));
    let named_path = hints.path_column.as_deref().filter(|name| has(name));
    match (named_length, named_path) {
        (None, Some(_)) => usual == "length",
        // A path belongs to the length that is named, unless the file has another.
        (Some(given), None) => usual == "path" && has("length") && plain(given) != "length",
        _ => false,
    }
}

fn names_start(name: &str) -> bool {
    let name = plain(name);
    START_NAMES.contains(&name.as_str()) || name.starts_with("start") || name.starts_with("init")
}

/// Such as `goal_state`, which is the goal even if its boards cannot be read. A bare `target` may be a number.
fn names_goal_board(name: &str) -> bool {
    names_goal(name) && !["target", "desired"].contains(&plain(name).as_str())
}

/// Whether a key says something of all the instances beside it.
pub fn describes_all(key: &str) -> bool {
    may_name_goal(key)
        || ["size", "shape", "rows", "columns", "cols", "width", "height"].contains(&plain(key).as_str())
}
