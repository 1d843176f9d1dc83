//! Goals by name, and goals as users write them.

use std::str::FromStr;

use strum::{Display, EnumString, VariantArray};

use super::{Board, BoardError, Instance, MAX_CELLS, Move, Size, notation};

/// A goal that exists on every size. It is shown and parsed as `blank-last`, `blank-first` or `snail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum NamedGoal {
    /// The tiles in reading order and then the blank, as in `12345678X`.
    BlankLast,
    /// The blank and then the tiles in reading order, as in `X12345678`.
    BlankFirst,
    /// The tiles wind inwards, clockwise from the top left corner, as in `1238X4765`.
    Snail,
}

impl NamedGoal {
    /// The instance that leads from `start` to this goal.
    pub fn instance_from(self, start: Board) -> Instance {
        Instance::towards(self.board(start.size()), start)
    }

    /// The goal on a size.
    #[inline]
    pub fn board(self, size: Size) -> Board {
        match self {
            Self::BlankLast => Board::canonical_goal(size, size.cells() - 1),
            Self::BlankFirst => Board::canonical_goal(size, 0),
            Self::Snail => snail(size),
        }
    }
}

fn snail(size: Size) -> Board {
    let mut tiles = [0; MAX_CELLS];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..size.cells() as u8 {
        tiles[cell] = tile;
        cell = loop {
            let heading = [Move::Right, Move::Down, Move::Left, Move::Up][turns % 4];
            match size.neighbour(cell, heading) {
                Some(next) if tiles[next] == 0 => break next,
                _ => turns += 1,
            }
        };
    }
    Board::from_parts(size, tiles, cell)
}

/// A goal as a user gives it, before the size is known.
#[derive(Clone, Debug)]
pub enum Goal {
    Named(NamedGoal),
    Written(notation::Written),
}

impl Goal {
    #[inline]
    pub fn board(&self, size: Size) -> Result<Board, BoardError> {
        match self {
            Self::Named(name) => Ok(name.board(size)),
            Self::Written(written) => written.board(Some(size)),
        }
    }

    /// The size that the goal's own spelling settles, if it does.
    pub fn size(&self) -> Result<Option<Size>, BoardError> {
        match self {
            Self::Named(_) => Ok(None),
            Self::Written(written) => Ok(Some(written.board(None)?.size())),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum GoalError {
    #[error("`{0}` is no goal: give a board, blank-last, blank-first or snail")]
    UnknownName(String),
    #[error(transparent)]
    Board(#[from] BoardError),
}

impl FromStr for Goal {
    type Err = GoalError;

    fn from_str(text: &str) -> Result<Self, GoalError> {
        if text.contains(|c: char| c.is_ascii_digit()) {
            Ok(Self::Written(notation::Written::board_tiles(text)?))
        } else {
            text.parse().map(Self::Named).map_err(|_| GoalError::UnknownName(text.to_owned()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_goals() {
        let spell =
            |goal: &str, size: &str| goal.parse::<Goal>().unwrap().board(size.parse().unwrap()).unwrap();
        assert_eq!(spell("blank-last", "3x3").to_string(), "12345678X");
        assert_eq!(spell("Blank-First", "2x2").to_string(), "X123");
        assert_eq!(spell("snail", "3x3").to_string(), "1238X4765");
        assert_eq!(spell("snail", "3x2").to_string(), "12X354");
        assert_eq!(spell("snail", "4x4").to_string(), "1 2 3 4 12 13 14 5 11 X 15 6 10 9 8 7");
    }
}
