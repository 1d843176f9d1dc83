/// A move of the blank. The order of the variants, `d < l < r < u`, is the order of paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// `d`: the blank changes places with the tile below it.
    Down,
    /// `l`: with the tile on its left.
    Left,
    /// `r`: with the tile on its right.
    Right,
    /// `u`: with the tile above it.
    Up,
}

impl Move {
    /// Every move, smallest first.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The move that undoes this one.
    pub const fn opposite(self) -> Self {
        Self::from_digit(3 - self as u64)
    }

    /// The move's letter, in lower case.
    pub const fn letter(self) -> char {
        b"dlru"[self as usize] as char
    }

    /// The move that a lower-case letter names.
    pub fn from_letter(letter: char) -> Option<Self> {
        // A table, because the letters of a path are too random for a branch.
        const BY_LETTER: [Option<Move>; 128] = {
            let mut table = [None; 128];
            let mut digit = 0;
            while digit < 4 {
                table[Move::ALL[digit].letter() as usize] = Some(Move::ALL[digit]);
                digit += 1;
            }
            table
        };
        *BY_LETTER.get(letter as usize)?
    }

    /// The move in the lowest base-4 digit.
    pub(crate) const fn from_digit(digits: u64) -> Self {
        match digits & 3 {
            0 => Self::Down,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Up,
        }
    }

    pub(crate) const fn is_vertical(self) -> bool {
        // As a `match` this can become a jump, which a search would guess wrong half the time.
        (self as u8 + 1) & 2 == 0
    }
}
