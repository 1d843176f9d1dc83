//! What one line of plain text holds.

use super::looks::{has_tiles, is_spoilt_board};
use crate::dataset::Label;
use crate::puzzle::notation::{self, Written};
use crate::puzzle::{Board, BoardError, Size};

/// Which parts a line has. A file keeps to one form, so that a lost tile cannot turn an id into a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    id_words: usize,
    pair: bool,
}

/// A line that holds a whole board or two.
pub struct BoardLine {
    /// The form that later lines must have. An id before a colon cannot be mistaken, and sets none.
    pub form: Option<Form>,
    pub id: Option<Label>,
    pub start: Board,
    pub goal: Option<Board>,
}

/// In order of preference.
const FORMS: [Form; 6] = [
    Form { id_words: 0, pair: false },
    Form { id_words: 0, pair: true },
    Form { id_words: 1, pair: false },
    Form { id_words: 1, pair: true },
    Form { id_words: 2, pair: false },
    Form { id_words: 2, pair: true },
];

const ID_ENDS: [char; 2] = [':', '='];

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("the lines before it each hold {0}")]
    OtherForm(Form),
    #[error("the id is not UTF-8: save the file as UTF-8")]
    Encoding,
    #[error("there is a board in its id: write a pair as the start and the goal alone")]
    BoardInId,
    #[error(
        "something other than a goal follows the board: more columns need a header, with `start` above the boards"
    )]
    Trailing,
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
pub fn entry(line: &str, form: Option<Form>, size: Option<Size>) -> Result<BoardLine> {
    match form.map(|form| form.read(line, size)) {
        Some(Err(_)) if line.contains(ID_ENDS) => {}
        Some(entry) => return entry,
        None => {}
    }
    let mut attempts = FORMS.map(|form| Some(form.read(line, size)));
    // Tiles that make a board of an unknown shape must not be taken for an id and a smaller board.
    let settles = |attempt: &Result<BoardLine>| {
        matches!(attempt, Ok(_) | Err(LineError::Board(BoardError::AmbiguousSize(..))))
    };
    let fitting = attempts.iter().flatten().position(settles);
    if fitting.is_none() {
        if attempts.iter().flatten().any(|attempt| matches!(attempt, Err(LineError::BoardInId)))
            && line.contains(ID_ENDS)
        {
            return Err(LineError::BoardInId);
        }
        let is_board = |word: notation::Word| word.text.len() > 5 && Written::board_tiles(word.text).is_ok();
        let words: Vec<_> = notation::words(line).collect();
        if words.last().is_some_and(|last| !is_spoilt_board(last.text)) && words.into_iter().any(is_board) {
            return Err(LineError::Trailing);
        }
    }
    let likeliest = || {
        let mut usual = [9, 16].into_iter().filter(|_| size.is_none()).chain(size.map(Size::cells));
        let by_count = usual.find_map(|cells| FORMS.iter().position(|form| form.cells(line) == Some(cells)));
        by_count.or_else(|| FORMS.iter().position(|form| form.cells(line).is_some())).unwrap_or(0)
    };
    attempts[fitting.unwrap_or_else(likeliest)].take().expect("each form was tried")
}

impl Form {
    #[inline]
    fn read(self, line: &str, size: Option<Size>) -> Result<BoardLine> {
        let (label, start, goal) = self.split(line).ok_or(LineError::OtherForm(self))?;
        if label.is_some_and(|label| label.len() > 7 && has_tiles(label)) {
            return Err(LineError::BoardInId);
        }
        let start = notation::parse(start, size)?;
        let goal = goal.map(|goal| notation::parse(goal, Some(start.size()))).transpose()?;
        Ok(BoardLine {
            form: (self.id_words == 0 || !line.contains(ID_ENDS)).then_some(self),
            id: label.map(id).transpose()?,
            start,
            goal,
        })
    }

    /// The number of cells that each board would have.
    pub fn cells(self, line: &str) -> Option<usize> {
        let (_, start, goal) = self.split(line)?;
        let cells = |text| Some(Written::scan(text).ok()?.tiles().len());
        cells(start).filter(|&count| goal.is_none_or(|goal| cells(goal) == Some(count)))
    }

    /// The id, the start and the goal.
    #[inline]
    fn split(self, line: &str) -> Option<(Option<&str>, &str, Option<&str>)> {
        let (id, boards) = if self.id_words > 0 {
            split_id(line, self.id_words).map(|(id, rest)| (Some(id), rest))?
        } else {
            (None, line)
        };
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

/// An id is all before a colon or an equals sign, or else the first words.
fn split_id(line: &str, words: usize) -> Option<(&str, &str)> {
    if let Some(parts) = line.rsplit_once(ID_ENDS) {
        return Some(parts);
    }
    // Two words are a name and a number, as in `Test 1`.
    let is_named = line.starts_with(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let last = notation::words(line)
        .nth(words - 1)
        .filter(|word| !is_spoilt_board(word.text) && (words == 1 || is_named))?;
    let first = notation::words(line).next()?;
    Some((line[first.span.start..last.span.end].trim_end_matches('.'), &line[last.span.end..]))
}

impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let id = if self.id_words > 0 { "an id and " } else { "" };
        write!(f, "{id}{}", if self.pair { "two boards" } else { "a board" })
    }
}
