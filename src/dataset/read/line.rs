//! What one line of plain text holds.

use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{Board, BoardError, Size};

/// Which parts a line has. A file keeps to one form, so that a lost tile cannot turn an id into a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    id: bool,
    pair: bool,
}

/// A line that holds a whole board or two.
pub struct Entry {
    /// The form that later lines must have. An id before a colon cannot be mistaken, and sets none.
    pub form: Option<Form>,
    pub id: Option<Label>,
    pub start: Board,
    pub goal: Option<Board>,
}

/// In order of preference.
const FORMS: [Form; 4] = [
    Form { id: false, pair: false },
    Form { id: false, pair: true },
    Form { id: true, pair: false },
    Form { id: true, pair: true },
];

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("the lines before it each hold {0}")]
    OtherForm(Form),
    #[error("the id is not UTF-8: save the file as UTF-8")]
    Encoding,
}

type Result<T> = std::result::Result<T, LineError>;

#[inline]
pub fn id(text: &str) -> Result<Label> {
    if !text.is_ascii() && text.contains('\u{fffd}') {
        Err(LineError::Encoding)
    } else {
        Ok(Label::new(text))
    }
}

/// Reads a line in the file's form or, while that is unknown, in the first form that fits.
#[inline]
pub fn entry(line: &str, form: Option<Form>, size: Option<Size>) -> Result<Entry> {
    match form.map(|form| form.read(line, size)) {
        Some(Err(_)) if line.contains(':') => {}
        Some(entry) => return entry,
        None => {}
    }
    let mut attempts = FORMS.map(|form| Some(form.read(line, size)));
    // Tiles that make a board of an unknown shape must not be taken for an id and a smaller board.
    let settles = |attempt: &Result<Entry>| {
        matches!(attempt, Ok(_) | Err(LineError::Board(BoardError::AmbiguousSize(..))))
    };
    let fitting = attempts.iter().flatten().position(settles);
    let likeliest = || {
        let mut usual = [9, 16].into_iter().filter(|_| size.is_none()).chain(size.map(Size::cells));
        let by_count = usual.find_map(|cells| FORMS.iter().position(|form| form.cells(line) == Some(cells)));
        by_count.or_else(|| FORMS.iter().position(|form| form.cells(line).is_some())).unwrap_or(0)
    };
    attempts[fitting.unwrap_or_else(likeliest)].take().expect("each form was tried")
}

impl Form {
    #[inline]
    fn read(self, line: &str, size: Option<Size>) -> Result<Entry> {
        let (label, start, goal) = self.split(line).ok_or(LineError::OtherForm(self))?;
        let start = notation::parse(start, size)?;
        let goal = goal.map(|goal| notation::parse(goal, Some(start.size()))).transpose()?;
        Ok(Entry {
            form: (!self.id || !line.contains(':')).then_some(self),
            id: label.map(id).transpose()?,
            start,
            goal,
        })
    }

    /// The number of cells that each board would have.
    fn cells(self, line: &str) -> Option<usize> {
        let (_, start, goal) = self.split(line)?;
        let cells = |text| Some(Written::scan(text).ok()?.tiles().len());
        cells(start).filter(|&count| goal.is_none_or(|goal| cells(goal) == Some(count)))
    }

    /// The id, the start and the goal.
    #[inline]
    fn split(self, line: &str) -> Option<(Option<&str>, &str, Option<&str>)> {
        let (id, boards) =
            if self.id { split_id(line).map(|(id, rest)| (Some(id), rest))? } else { (None, line) };
        if !self.pair {
            return Some((id, boards, None));
        }
        if let Some((start, goal)) = boards.split_once("->") {
            return Some((id, start, Some(goal)));
        }
        let words = notation::words(boards).count();
        let middle = notation::words(boards).nth(words / 2).filter(|_| words.is_multiple_of(2))?;
        Some((id, &boards[..middle.span.start], Some(&boards[middle.span.start..])))
    }
}

/// An id is all before a colon, or else the first word, unless that is itself nearly a board.
fn split_id(line: &str) -> Option<(&str, &str)> {
    if let Some(parts) = line.rsplit_once(':') {
        return Some(parts);
    }
    let word = notation::words(line).next().filter(|word| !is_run_of_tiles(word.text))?;
    Some((word.text.trim_end_matches('.'), &line[word.span.end..]))
}

impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}{}",
            if self.id { "an id and " } else { "" },
            if self.pair { "two boards" } else { "a board" }
        )
    }
}

/// Whether a word is tiles run together, perhaps with a slip or two.
fn is_run_of_tiles(word: &str) -> bool {
    let mut tiles: Vec<_> = word.bytes().filter_map(notation::digit).collect();
    tiles.sort_unstable();
    tiles.dedup();
    tiles.len() >= 6 && word.len() <= tiles.len() + 3 && !word.contains(['-', ':'])
}

/// Whether a line has too much of a board in it to be passed over as a title or a ruler.
pub fn resembles_board(line: &str) -> bool {
    let words: Vec<_> = notation::words(line).map(|word| word.text).collect();
    let is_tile = |word: &&str| notation::tile(word).is_some();
    let longest_run = words.split(|word| !is_tile(word)).map(<[_]>::len).max().unwrap_or(0);
    let tiles = words.iter().copied().filter(is_tile).count();
    // `x` is the blank, and a lone letter is a slip; it takes a word to make a title.
    let letters =
        |word: &&str| word.chars().filter(|&c| c.is_alphabetic() && !matches!(c, 'x' | 'X')).count();
    let has_words = words.iter().any(|word| letters(word) > 1);
    let has_digits = line.contains(|c: char| c.is_numeric());
    has_digits
        && (!has_words
            || longest_run > 4
            || (tiles > 5 && 2 * tiles > words.len())
            || words.into_iter().any(is_run_of_tiles))
}
