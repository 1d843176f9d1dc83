//! The moves of a batch of boards, listed in advance.
//!
//! A board has up to four moves, and a loop over them would end unpredictably. Listing the moves
//! takes no branch, and leaves one long loop to make them in.
//!
//! Every board writes four moves, and the next board begins where the real ones end. Say that four boards `a` to `d`
//! have 2, 0, 3 and 1 moves, kept as the bytes of one word. Multiplying that by `0x01010101` adds each byte to all
//! later ones, which gives their ends: 2, 2, 5, 6. Shifting by a byte gives their starts: 0, 2, 2, 5.
//!
//! ```text
//! a writes at 0    a a . .
//! b writes at 2    a a . . . .
//! c writes at 2    a a c c c .
//! d writes at 5    a a c c c d . . .    and the list ends at 6
//! ```

use super::step::{NextSteps, Step};

/// A listed move has its board in its highest bits. They are just enough for a batch, so that no index needs a check.
const BOARD_SHIFT: u32 = u16::BITS - MoveList::MOST_BOARDS.ilog2();

/// A step, and the board in the batch to make it from.
#[derive(Clone, Copy, Default)]
pub struct ListedMove(u16);

impl ListedMove {
    #[inline(always)]
    pub fn board(self) -> usize {
        usize::from(self.0 >> BOARD_SHIFT)
    }

    #[inline(always)]
    pub fn step(self) -> Step {
        Step::from_index(self.0.into())
    }
}

#[derive(Clone, Copy)]
pub struct MoveList {
    moves: [ListedMove; 4 * Self::MOST_BOARDS + WINDOW],
    len: usize,
    /// By board: how many of its four steps in `steps` are to be made.
    counts: [u8; Self::MOST_BOARDS + GROUP],
    steps: [u64; Self::MOST_BOARDS],
}

/// The counts of this many boards are read at once. Some processors hold a read back until the places
/// of all earlier writes are known, and here each place depends on the counts before it.
const GROUP: usize = 8;
/// Room for a board's four moves at any offset that a byte can give, so that no offset needs a check.
const WINDOW: usize = 256 + 4;

impl MoveList {
    /// Larger batches gain little, and IDA* wastes more of them beyond the goal.
    pub const MOST_BOARDS: usize = 128;

    pub fn new() -> Self {
        Self { moves: [ListedMove(0); _], len: 0, counts: [0; _], steps: [0; _] }
    }

    /// Lists the moves of some boards, each given as its place, its next steps and whether it is to be
    /// expanded. Returns how many are, and have a move.
    #[inline(always)]
    pub fn fill(&mut self, boards: impl Iterator<Item = (usize, NextSteps, bool)>) -> usize {
        // Times a board's place, this marks each of four packed steps as that board's.
        const EACH_STEP: u64 = 0x0001_0001_0001_0001 << BOARD_SHIFT;
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let mut given = 0;
        for (((board, next, expand), count), steps) in boards.zip(&mut self.counts).zip(&mut self.steps) {
            *count = std::hint::select_unpredictable(expand, next.count, 0);
            *steps = next.packed | (board as u64).wrapping_mul(EACH_STEP);
            given += 1;
        }
        self.counts[given..][..GROUP].fill(0);

        let (mut len, mut expanded) = (0, 0);
        let groups = self.counts.as_chunks::<GROUP>().0.iter().zip(self.steps.as_chunks::<GROUP>().0);
        for (&counts, steps) in groups.take(given.div_ceil(GROUP)) {
            let counts = u64::from_le_bytes(counts);
            let ends = counts.wrapping_mul(EACH_BYTE);
            // Adding 7 carries into the fourth bit of each count that is not 0, and multiplying adds those bits up.
            expanded += (((counts + 7 * EACH_BYTE) >> 3 & EACH_BYTE).wrapping_mul(EACH_BYTE) >> 56) as usize;
            let moves = &mut self.moves[len..][..WINDOW];
            for (start, &four) in (ends << 8).to_le_bytes().into_iter().zip(steps) {
                moves[start.into()..][..4]
                    .copy_from_slice(&[0, 16, 32, 48].map(|shift| ListedMove((four >> shift) as u16)));
            }
            len += (ends >> 56) as usize;
        }
        self.len = len;
        expanded
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[ListedMove] {
        &self.moves[..self.len]
    }

    /// How many of the boards after this one have moves in the list.
    pub fn boards_after(&self, board: usize) -> usize {
        let is_new_board = |[a, b]: &[ListedMove; 2]| (a.board() >= board) & (a.board() != b.board());
        // Summed in sixteen bits, so that the processor can take eight moves at a time.
        self.as_slice().array_windows().map(|pair| u16::from(is_new_board(pair))).sum::<u16>().into()
    }
}
