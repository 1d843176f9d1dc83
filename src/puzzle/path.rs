use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::{Board, Move};

const MOVES_PER_WORD: usize = 32;

/// A sequence of moves, of any length.
///
/// The better path is the lesser: the shorter one, then the first in dictionary order.
///
/// ```
/// use tilebench::Path;
///
/// let path = |letters: &str| letters.parse::<Path>().unwrap();
/// assert!(path("uu") < path("ddd") && path("ddd") < path("ddl"));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    len: usize,
    /// Base-4 digits, the first move highest and unused digits zero, so that words compare as paths do.
    words: SmallVec<[u64; 2]>,
}

/// A letter that names no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a move: the moves are d, l, r and u")]
pub struct NotAMove(pub char);

impl Path {
    /// The path of no moves.
    pub fn new() -> Self {
        Self::default()
    }

    /// The path in the highest `len` base-4 digits of `word`, whose other digits are zero.
    #[inline]
    pub(crate) fn from_word(word: u64, len: usize) -> Self {
        Self { len, words: SmallVec::from_buf_and_len([word, 0], len.div_ceil(MOVES_PER_WORD)) }
    }

    /// The number of moves.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no moves.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, direction: Move) {
        if self.len.is_multiple_of(MOVES_PER_WORD) {
            self.words.push(0);
        }
        self.words[self.len / MOVES_PER_WORD] |= (direction as u64) << shift(self.len);
        self.len += 1;
    }

    /// The moves in order.
    #[inline]
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> {
        let words = self.words.as_slice();
        (0..self.len).map(move |index| Move::from_digit(words[index / MOVES_PER_WORD] >> shift(index)))
    }

    /// The same moves, last first: for a search that collects them from the goal backwards.
    pub fn reversed(&self) -> Self {
        self.moves().rev().collect()
    }

    /// The boards along the path, from `start` on, for as long as the moves are legal.
    pub fn boards_from(&self, start: Board) -> impl Iterator<Item = Board> {
        let mut moves = self.moves();
        std::iter::successors(Some(start), move |board| board.slide(moves.next()?))
    }

    /// How many moves the two paths share before they part or one ends.
    pub(crate) fn shared_prefix(&self, other: &Self) -> usize {
        self.moves().zip(other.moves()).take_while(|(ours, theirs)| ours == theirs).count()
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn letters(&self) -> impl Iterator<Item = u8> {
        self.moves().map(|direction| direction.letter() as u8)
    }
}

const fn shift(index: usize) -> usize {
    62 - 2 * (index % MOVES_PER_WORD)
}

impl Extend<Move> for Path {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        moves.into_iter().for_each(|direction| self.push(direction));
    }
}

impl FromIterator<Move> for Path {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut path = Self::new();
        path.extend(moves);
        path
    }
}

impl FromStr for Path {
    type Err = NotAMove;

    fn from_str(text: &str) -> Result<Self, NotAMove> {
        text.chars().map(|letter| Move::from_letter(letter).ok_or(NotAMove(letter))).collect()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.moves().map(Move::letter).collect::<String>())
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

super::serde_as_text!(Path);
