//! The moves of a batch of boards, listed in advance.
//!
//! A board has up to four moves, and a loop over them would end unpredictably. Listing the moves
//! takes no branch, and leaves one long loop to make them in.

use super::step::{Offer, Step};

/// The bits above this number exactly the boards of a batch, so that no index needs a check.
const BOARD_SHIFT: u32 = u16::BITS - MoveList::MOST_BOARDS.ilog2();

/// A step, and the board in the batch to make it from.
#[derive(Clone, Copy, Default)]
pub struct Listed(u16);

impl Listed {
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
    moves: [Listed; 4 * Self::MOST_BOARDS + WINDOW],
    len: usize,
    /// By board: how many of its four places in `offers` are moves to make.
    counts: [u8; Self::MOST_BOARDS + GROUP],
    offers: [u64; Self::MOST_BOARDS],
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
        Self { moves: [Listed(0); _], len: 0, counts: [0; _], offers: [0; _] }
    }

    /// Lists the moves of some boards, each given as its place, what it offers and whether it is to be
    /// expanded. Returns how many are, and have a move.
    #[inline(always)]
    pub fn fill(&mut self, boards: impl Iterator<Item = (usize, Offer, bool)>) -> usize {
        const NEXT_BOARD: u64 = 0x0001_0001_0001_0001 << BOARD_SHIFT;
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let mut given = 0;
        for (((board, offered, expand), count), offer) in boards.zip(&mut self.counts).zip(&mut self.offers) {
            *count = std::hint::select_unpredictable(expand, offered.count, 0);
            *offer = offered.listed | (board as u64).wrapping_mul(NEXT_BOARD);
            given += 1;
        }
        self.counts[given..][..GROUP].fill(0);

        let (mut len, mut expanded) = (0, 0);
        let groups = self.counts.as_chunks::<GROUP>().0.iter().zip(self.offers.as_chunks::<GROUP>().0);
        for (&counts, offers) in groups.take(given.div_ceil(GROUP)) {
            let counts = u64::from_le_bytes(counts);
            // Byte `n` of the product is the sum of the counts up to `n`.
            let ends = counts.wrapping_mul(EACH_BYTE);
            // Adding 7 carries into the fourth bit of each count that is not 0.
            expanded += (((counts + 7 * EACH_BYTE) >> 3 & EACH_BYTE).wrapping_mul(EACH_BYTE) >> 56) as usize;
            let moves = &mut self.moves[len..][..WINDOW];
            for (start, &offer) in (ends << 8).to_le_bytes().into_iter().zip(offers) {
                moves[start.into()..][..4]
                    .copy_from_slice(&[0, 16, 32, 48].map(|shift| Listed((offer >> shift) as u16)));
            }
            len += (ends >> 56) as usize;
        }
        self.len = len;
        expanded
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Listed] {
        &self.moves[..self.len]
    }

    /// How many of the boards after this one have moves in the list.
    pub fn boards_after(&self, board: usize) -> usize {
        let is_new_board = |[a, b]: &[Listed; 2]| (a.board() >= board) & (a.board() != b.board());
        // Counted in the moves' own width, which takes eight at a time.
        self.as_slice().array_windows().map(|pair| u16::from(is_new_board(pair))).sum::<u16>().into()
    }
}
